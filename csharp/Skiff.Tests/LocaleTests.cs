using System.Globalization;
using System.Runtime.InteropServices;

namespace Skiff.Tests;

internal static class LocaleTests
{
    [InOwnProcess]
    public static void ACultureWithADecimalCommaChangesNothing()
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = culture;
        Assert.Equal("−0,5", $"{-0.5}");
        AssertNothingChanged();
    }

    // .NET leaves the C library's locale alone, but another native library may not.
    public static void ACLocaleWithADecimalCommaChangesNothing()
    {
        if (!File.Exists("/usr/share/i18n/locales/de_DE"))
        {
            throw new SkipException("the system has no source of the locale de_DE");
        }
        using var folder = new TempFolder();
        Child.Run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder.PathOf("de_DE"));
        Environment.SetEnvironmentVariable("LOCPATH", folder.Root); // Only children see this.
        try
        {
            Child.Call(AppContext.BaseDirectory, nameof(LocaleTests), nameof(InGerman));
        }
        finally
        {
            Environment.SetEnvironmentVariable("LOCPATH", null);
        }
    }

    private static void InGerman()
    {
        const int Numeric = 1;
        SetLocale(Numeric, "de_DE");
        Assert.Equal(",", Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(LocaleConventions())));
        AssertNothingChanged();
    }

    private static void AssertNothingChanged()
    {
        using var scope = new TensorScope();
        foreach (string format in new[] { "pdmodel", "pir" })
        {
            using var model = Model.Load(Demo.PathOf(format));
            Demo.AssertAgreesWithPaddle(model);
            Assert.Equal("image: float32[-1, 1, 8, 8]", model.Inputs[0].ToString());
        }
        Assert.Equal("float32[1] [-0.5]", Ops.Full([1], -0.5).ToString());
        Assert.Equal("-0.5 -1 -0.5", $"{(Scalar)(-0.5)} {(Scalar)(-1)} {(BFloat16)(-0.5f)}");
    }

    [DllImport("libc", EntryPoint = "setlocale")]
    private static extern nint SetLocale(int category, string name);

    // The first member of the result is the decimal point.
    [DllImport("libc", EntryPoint = "localeconv")]
    private static extern nint LocaleConventions();
}
