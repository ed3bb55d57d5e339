// Prints each public member of the C# bindings that it is compiled with.
using System;
using System.Reflection;

internal static class Surface
{
    private const BindingFlags Own =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static void Main()
    {
        foreach (Type type in typeof(Surface).Assembly.GetExportedTypes())
        {
            foreach (MemberInfo member in type.GetMembers(Own))
            {
                if (member is PropertyInfo) continue;  // its accessors are listed
                var field = member as FieldInfo;
                string value = field != null && field.IsLiteral ? " = " + field.GetRawConstantValue() : "";
                Console.WriteLine((type + ": " + member + value).Replace("Tickmarch.", ""));
            }
        }
    }
}
