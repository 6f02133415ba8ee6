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
  stem=$(start_artifact skiff-spark "Applies models and OCR to the rows of Spark datasets" compile skiff)
  rm -rf build/spark/{home,sources,sources.javadoc}
  spark_maven -DskipTests package dependency:copy-dependencies
  cp build/spark/skiff-spark.jar "$stem.jar"
  cp -r java/spark/src/main/java build/spark/sources
  document "$stem" build/spark/sources dev.skiff.spark -cp "$(printf '%s:' build/spark/home/jars/*.jar)$host_build/java/skiff.jar"
  add_checksums "$stem"
}

command_bench-spark() {
  command_package java spark "$host_target"
  make_ocr_sample
  java --add-opens=java.base/sun.nio.ch=ALL-UNNAMED \
    -cp "build/spark/skiff-spark.jar:build/spark/home/jars/*:$(skiff_jars)" \
    java/spark/Scaling.java "$ocr_sample"/{det,rec} docs/ocr.png
}

consume_spark() {
  command_build make_toy
  make_ocr_sample
  mkdir -p build/spark/home
  touch build/spark/home/RELEASE
  spark_maven surefire:test
  grep 'Tests run' build/spark/surefire-reports/*ClusterTest.txt
}
