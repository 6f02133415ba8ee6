using System.Reflection;

namespace Skiff.Tests;

/// <summary>Lists what is public in the assembly, for `tools/dev surface`.</summary>
internal static class Surface
{
    public static void Print()
    {
        const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static
            | BindingFlags.DeclaredOnly;
        foreach (Type type in typeof(Model).Assembly.GetExportedTypes())
        {
            var bases = type.IsEnum ? [] : type.GetInterfaces().Append(type.BaseType).OfType<Type>();
            var entries = bases.Select(other => $"is a {other}")
                .Concat(type.GetMembers(Own).Select(Describe).OfType<string>());
            Console.WriteLine(type);
            foreach (string entry in entries)
            {
                Console.WriteLine($"{type}: {entry}");
            }
        }
    }

    // Properties show as their methods. Callers may name parameters, so those names count.
    private static string? Describe(MemberInfo member) => member switch
    {
        MethodBase method => $"{method} {string.Join(", ", method.GetParameters().Select(
            parameter => parameter.Name + (parameter.IsOptional ? "?" : "")))}".TrimEnd(),
        FieldInfo { IsLiteral: true } field =>
            FormattableString.Invariant($"{field.Name} = {field.GetRawConstantValue()}"),
        FieldInfo { IsSpecialName: false } field => field.ToString(),
        _ => null,
    };
}
