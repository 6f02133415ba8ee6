<?xml version="1.0" encoding="UTF-8"?>
<!-- `tools/dev overhead` runs this, over the jar in build/java. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.skiff</groupId>
  <artifactId>skiff-benchmark</artifactId>
  <version>0</version>

  <properties>
    <skiff.java>${project.basedir}/../../build/java</skiff.java>
    <jmh.version>1.37</jmh.version>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.skiff</groupId>
      <artifactId>skiff</artifactId>
      <version>0</version>
      <scope>system</scope>
      <systemPath>${skiff.java}/skiff.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${skiff.java}/benchmark</directory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <classpathScope>compile</classpathScope>
          <commandlineArgs>-classpath %classpath org.openjdk.jmh.Main -foe true</commandlineArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
