import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.skiff.Ocr;
import dev.skiff.SkiffException;
import dev.skiff.TextLine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** Answers an image that is posted to it with its text. */
class OcrService {
  public static void main(String[] args) throws IOException { // DETECTOR RECOGNIZER PORT
    Ocr ocr = Ocr.load(Paths.get(args[0]), Paths.get(args[1]));
    HttpServer server =
        HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[2])), 0);
    server.setExecutor(Executors.newFixedThreadPool(4));
    server.createContext("/", exchange -> answer(ocr, exchange));
    server.start();
    System.out.println("Listening");
  }

  static void answer(Ocr ocr, HttpExchange exchange) throws IOException {
    int status = 200;
    String text;
    try {
      text =
          ocr.read(exchange.getRequestBody()).stream()
              .map(TextLine::text)
              .collect(Collectors.joining("\n"));
    } catch (SkiffException failure) {
      status = 400;
      text = failure.getMessage();
    }
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(text.getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }
}
