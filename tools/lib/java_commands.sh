# shellcheck shell=bash disable=SC2154  # Other files set dist, toolchain and version.
# The Maven packages and their consumer, and the benchmark of a call from Java.

# start_artifact NAME DESCRIPTION [SCOPE DEPENDENCY...]: gives the artifact an empty folder with its
# POM, and prints its files' stem.
start_artifact() {
  local stem=$dist/maven/dev/skiff/$1/$version/$1-$version pom url name dependencies=
  url=${SKIFF_PROJECT_URL:-$(git config remote.origin.url | grep -E '^https://[^@]*$' || true)}
  for name in "${@:4}"; do
    dependencies+="
    <dependency>
      <groupId>dev.skiff</groupId>
      <artifactId>$name</artifactId>
      <version>$version</version>
      <scope>$3</scope>
    </dependency>"
  done
  pom=$(<java/package/published.pom)
  pom=${pom//@ARTIFACT@/$1} pom=${pom//@VERSION@/$version} pom=${pom//@DESCRIPTION@/$2}
  pom=${pom//@DEPENDENCIES@/$dependencies} pom=${pom//@URL@/"${url//&/"&amp;"}"}
  rm -rf "${stem%/*}"
  mkdir -p "${stem%/*}"
  echo "$pom" >"$stem.pom"
  echo "$stem"
}

# document STEM SOURCES PACKAGE [JAVADOC_ARGUMENT...]: writes the sources and Javadoc jars.
document() {
  local pages=$2.javadoc
  jar --create --file "$1-sources.jar" -C "$2" .
  javadoc -quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -notimestamp --no-platform-links \
    -windowtitle "Skiff $version" -sourcepath "$2" -d "$pages" "${@:4}" "$3"
  jar --create --file "$1-javadoc.jar" -C "$pages" .
}

# add_checksums STEM: also signs the artifact's files, if SKIFF_SIGNING_KEY names a key of GnuPG's.
add_checksums() {
  local file
  for file in "$1"*.jar "$1.pom"; do
    md5sum <"$file" | cut -d' ' -f1 >"$file.md5"
    sha1sum <"$file" | cut -d' ' -f1 >"$file.sha1"
    [[ ! ${SKIFF_SIGNING_KEY:-} ]] || gpg --local-user "$SKIFF_SIGNING_KEY" --armor --detach-sign "$file"
  done
}

# It depends on the natives of every target: a program is often built on one to run on another.
package_java_api() {
  local stage=$1 stem
  build_for "$host_target" skiff_java
  stem=$(start_artifact skiff "Runs PaddlePaddle and ONNX models, and OCR, in Java programs" \
    runtime "${targets[@]/#/skiff-natives-}")
  stage_licences "$stage/licences/META-INF"
  cp "$host_build/java/skiff.jar" "$stem.jar"
  jar --update --file "$stem.jar" -C "$stage/licences" META-INF/LICENSE

  mkdir "$stage/sources"
  cp -r java/src/main/java/dev generated/java/dev "$host_build/java/swig/dev" "$stage/sources"
  document "$stem" "$stage/sources" dev.skiff
  add_checksums "$stem"
}

# jar_without_code STEM FOLDER MODULE: makes the artifact of what is in FOLDER.
jar_without_code() {
  stage_licences "$2/META-INF"
  echo "Automatic-Module-Name: $3" >"$2.manifest"
  jar --create --file "$1.jar" --manifest "$2.manifest" -C "$2" .
  # Maven Central wants these of every jar, even of one with no Java in it.
  echo "This artifact holds no Java. See dev.skiff:skiff." >"$2/README"
  jar --create --file "$1-sources.jar" -C "$2" README
  cp "$1"-{sources,javadoc}.jar
  add_checksums "$1"
}

# natives_jar KIND TARGET FOLDER INDEX DESCRIPTION: makes the libraries in FOLDER an artifact, which
# NativesJar.java reads.
natives_jar() {
  local kind=$1 target=$2 stage=$3.jar stem libraries
  stem=$(start_artifact "skiff-$kind-$target" "$5")
  libraries=$stage/dev/skiff/natives/$target
  mkdir -p "${libraries%/*}"
  mv "$3" "$libraries"
  (
    cd "$libraries" || exit
    sha256sum ./*skiff* | sha256sum | cut -c1-32
    stat --format='%s %n' -- *skiff*
  ) >"$libraries/$4"
  jar_without_code "$stem" "$stage" "dev.skiff.$kind.${target//-/_}"
}

package_java() {
  local stage=build/package/java target
  rm -rf "$stage" "$dist"/maven/dev/skiff/{skiff,skiff-natives-*}
  package_java_api "$stage"
  for target in "${targets[@]}"; do
    stage_library "$target" java "$stage/$target"
    natives_jar natives "$target" "$stage/$target" index "The native library of Skiff for $target"
  done
}

# Sets `user` to what runs a command as a user who has a JDK and Maven.
choose_java_user() {
  user=(as_a_user)
  if ! as_a_user sh -c 'command -v javac && command -v mvn' >/dev/null; then
    user+=(JAVA_HOME="$JAVA_HOME" MAVEN_OPTS="${MAVEN_OPTS:-}"
      PATH="$JAVA_HOME/bin:$toolchain/opt/maven/bin:/usr/bin:/bin")
  fi
}

consume_java() {
  local folder=$1 demo=$PWD/tools/demo user
  choose_java_user
  build_for "$host_target" skiff_cli
  cp -r java/consumer/. "$folder"
  awk -f "$folder/guide.awk" docs/java.md >"$folder/src/main/java/Guide.java"
  "$host_build/bin/skiff" bind "$demo/pir" --lang java --class Digits -o "$folder/src/main/java/Digits.java"

  # The local repository starts empty, so no earlier copy of Skiff can stand in for the packages.
  "${user[@]}" mvn --batch-mode --quiet --file "$folder/pom.xml" \
    -Dmaven.repo.local="$folder/repository" -Dskiff.repository="$dist/maven" \
    -Dskiff.version="$version" -Dskiff.demo="$demo" compile exec:exec

  # The same jars, as modules.
  local modules
  modules=$(printf '%s:' "$folder"/repository/dev/skiff/*/*/*.jar)
  "${user[@]}" java -Djava.io.tmpdir="$folder/target" --module-path "${modules%:}" \
    --add-modules dev.skiff -cp "$folder/target/classes" Consumer "$demo"
  expect_text "${user[@]}" java -Djava.io.tmpdir="$folder/target" -cp "$modules" \
    java/examples/ReadText.java
}

overhead_java() { mvn --batch-mode --quiet --file java/benchmark/pom.xml compile exec:exec; }
