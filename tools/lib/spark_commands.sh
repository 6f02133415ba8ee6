# shellcheck shell=bash disable=SC2154  # Other files set cache, dist and version.
# The Spark module, which needs the Java packages.

# Skiff is taken afresh from build/dist each time, since its version does not change with its code.
spark_maven() {
  rm -rf "$cache/maven/dev/skiff"
  mvn --batch-mode --quiet --file java/spark/pom.xml -Dmaven.repo.local="$cache/maven" \
    -Drevision="$version" "$@"
}

package_spark() {
  local stem
  stem=$(start_artifact skiff-spark java/package/spark.pom)
  spark_maven -DskipTests package
  cp build/spark/skiff-spark.jar "$stem.jar"
  jar --create --file "$stem-sources.jar" -C java/spark/src/main/java .
  add_checksums "$stem"{.jar,-sources.jar,.pom}
}

consume_spark() {
  make_ocr_sample
  rm -rf build/spark/home
  mkdir -p build/spark/home
  touch build/spark/home/RELEASE
  spark_maven dependency:copy-dependencies surefire:test
  grep 'Tests run' build/spark/surefire-reports/*ClusterTest.txt
}
