using Skiff;

// DETECTOR RECOGNIZER IMAGE
using var ocr = Ocr.Load(args[0], args[1]);
foreach (TextLine line in ocr.Read(args[2]))
{
    Console.WriteLine(line.Text);
}
