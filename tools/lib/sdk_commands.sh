# shellcheck shell=bash
# Linting and formatting for Java and C#, after a build. The build is itself half of the lint:
# javac runs with -Xlint -Werror, and C# warnings, nullable ones among them, are errors.

spotless() { mvn --batch-mode --quiet --file java/pom.xml "spotless:$1"; }

dotnet_format() {
  dotnet format csharp/Skiff.sln --no-restore --exclude generated build "$@"
}

lint_java() { spotless check; }
format_java() { spotless apply; }
lint_csharp() { dotnet_format --verify-no-changes; }
format_csharp() { dotnet_format; }
