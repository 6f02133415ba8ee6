# Turns docs/java.md into a class, with a method for each snippet.
BEGIN {
  print "import dev.skiff.*;"
  print "import java.io.*; import java.nio.*; import java.nio.file.*; import java.time.*;"
  print "import java.util.*; import java.util.concurrent.*;"
  print "class Guide {"
  print "Model classifier; Tensor image; float[] pixels;"
}
/^```java$/ { inside = 1; print "void line" NR "() throws IOException {"; next }
/^```$/ && inside { inside = 0; print "}" }
inside { print }
END { print "}" }
