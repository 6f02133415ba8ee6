using System.Net;
using System.Text.Json;
using Skiff;

// DETECTOR RECOGNIZER PORT. Answers an image that is posted to it with its lines, as JSON.
using var ocr = Ocr.Load(args[0], args[1]);
using var listener = new HttpListener { Prefixes = { $"http://127.0.0.1:{args[2]}/" } };
listener.Start();
Console.WriteLine("Listening");
while (true)
{
    _ = AnswerAsync(await listener.GetContextAsync());
}

async Task AnswerAsync(HttpListenerContext context)
{
    using HttpListenerResponse response = context.Response;
    object answer;
    try
    {
        answer = await ocr.ReadAsync(context.Request.InputStream);
    }
    catch (SkiffException failure)
    {
        response.StatusCode = 400;
        answer = failure.Message;
    }
    response.ContentType = "application/json";
    await JsonSerializer.SerializeAsync(response.OutputStream, answer);
}
