# shellcheck shell=bash disable=SC2154  # Other files set dist, toolchain and version.
# The Maven packages and their consumer, and the benchmark of a call from Java.

java_platform() { echo "linux-$(uname -m)"; }

# start_artifact NAME POM: gives the artifact a folder with its POM, and prints its files' stem.
start_artifact() {
  local stem=$dist/maven/dev/skiff/$1/$version/$1-$version
  mkdir -p "${stem%/*}"
  sed "s/@VERSION@/$version/; s/@PLATFORM@/$(java_platform)/" "$2" >"$stem.pom"
  echo "$stem"
}

package_java_api() {
  local stage=$1 stem
  stem=$(start_artifact skiff java/package/skiff.pom)
  stage_licences "$stage/licences/META-INF"
  cp build/java/skiff.jar "$stem.jar"
  jar --update --file "$stem.jar" -C "$stage/licences" META-INF/LICENSE

  mkdir "$stage/sources"
  cp -r java/src/main/java/dev generated/java/dev build/java/swig/dev "$stage/sources"
  jar --create --file "$stem-sources.jar" -C "$stage/sources" .

  javadoc -quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -notimestamp --no-platform-links \
    -windowtitle "Skiff $version" -sourcepath "$stage/sources" -d "$stage/javadoc" dev.skiff
  jar --create --file "$stem-javadoc.jar" -C "$stage/javadoc" .
}

# natives_jar KIND FOLDER INDEX: makes the libraries in FOLDER an artifact. NativesJar.java reads it.
natives_jar() {
  local kind=$1 stage=$2.jar platform stem libraries
  platform=$(java_platform)
  stem=$(start_artifact "skiff-$kind-$platform" "java/package/$kind.pom")
  libraries=$stage/dev/skiff/natives/$platform
  mkdir -p "${libraries%/*}"
  mv "$2" "$libraries"
  (
    cd "$libraries" || exit
    sha256sum lib* | sha256sum | cut -c1-32
    stat --format='%s %n' lib*
  ) >"$libraries/$3"
  stage_licences "$stage/META-INF"
  echo "Automatic-Module-Name: dev.skiff.$kind.${platform/-/_}" >"$stage.manifest"
  jar --create --file "$stem.jar" --manifest "$stage.manifest" -C "$stage" .
  add_checksums "$stem".{jar,pom}
}

add_checksums() {
  local file
  for file; do sha1sum <"$file" | cut -d' ' -f1 >"$file.sha1"; done
}

package_java() {
  local stage=build/package/java file
  rm -rf "$stage" "$dist"/maven/dev/skiff/{skiff,skiff-natives-*}
  package_java_api "$stage"
  add_checksums "$dist"/maven/dev/skiff/skiff/*/*
  stage_libraries "$stage/natives" build/java/libskiff_java.so
  natives_jar natives "$stage/natives" index
  for file in "$dist"/maven/dev/skiff/{skiff,skiff-natives-*}/*/*.jar; do check_size "$file"; done
}

consume_java() {
  local folder=$1 demo=$PWD/tools/demo user=(as_a_user)
  if ! as_a_user sh -c 'command -v javac && command -v mvn' >/dev/null; then
    user+=(JAVA_HOME="$JAVA_HOME" MAVEN_OPTS="${MAVEN_OPTS:-}"
      PATH="$JAVA_HOME/bin:$toolchain/opt/maven/bin:/usr/bin:/bin")
  fi
  cp -r java/consumer/. "$folder"
  awk -f "$folder/guide.awk" docs/java.md >"$folder/src/main/java/Guide.java"
  build/bin/skiff bind "$demo/pir" --lang java --class Digits -o "$folder/src/main/java/Digits.java"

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
