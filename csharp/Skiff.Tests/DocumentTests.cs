using System.Text;
using System.Text.Json;

namespace Skiff.Tests;

/// <summary>On the models that tests/ocr/toy.h describes. The TIFF's second page lacks its pixels.</summary>
internal static class DocumentTests
{
    public static void PagesComeOneAtATime()
    {
        using Document document = Open("pages.tif");
        DocumentPage.Block block = document.First().Blocks[0];
        Assert.Equal(BlockKind.Paragraph, block.Kind);
        Assert.Equal("b", block.Lines[0].Words[1].Text);
        Assert.Throws<DataLossException>(() => _ = document.ToList(), "page 2");
        Assert.Equal("bg\n", document.ReadAsync(3).Result.Text);
        Assert.Throws<OperationCanceledException>(() => document.Read(1, null, new(canceled: true)));
        Assert.Has(JsonSerializer.Serialize(document.Read(3)), "\"Words\":[{\"Text\":\"bg\"");
    }

    public static void APageCrossesBackWhole()
    {
        using var folder = new TempFolder();
        using Document document = Open("page.bmp");
        using var writer = DocumentWriter.Create(DocumentFormat.Json);
        document.Save(folder.PathOf("page.json"));
        string json = Encoding.UTF8.GetString(writer.Add(document, document.Read(1)));
        Assert.Has(json, "\"红g b\"");
        Assert.Equal(File.ReadAllText(folder.PathOf("page.json")), json);
        Assert.Equal(0, writer.Finish().Length);
        Assert.Throws<ArgumentNullException>(() => writer.Add(document, null!));
    }

    public static void WithoutTheirPackageTheDefaultModelsSayWhatToAdd() =>
        Assert.Throws<NotFoundException>(() => Ocr.Load(), "Skiff.Models.Ocr");

    private static string Toy(string name) => Path.Combine(Setting.Of("SKIFF_TOY"), name);

    private static Document Open(string name)
    {
        using var reader = DocumentReader.Load(Toy("det"), Toy("rec"));
        using FileStream stream = File.OpenRead(Toy(name));
        return reader.Open(stream);
    }
}
