<?xml version="1.0" encoding="UTF-8"?>
<!-- `tools/dev package java spark` builds this against the Java packages. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.skiff</groupId>
  <artifactId>skiff-spark</artifactId>
  <version>${revision}</version>
  <name>Skiff for Spark</name>

  <properties>
    <!-- tools/dev sets this. -->
    <revision>0-SNAPSHOT</revision>
    <skiff.root>${project.basedir}/../..</skiff.root>

    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>11</maven.compiler.testRelease>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository>
      <id>skiff</id>
      <url>file://${skiff.root}/build/dist/maven</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>dev.skiff</groupId>
      <artifactId>skiff</artifactId>
      <version>${revision}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.10</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${skiff.root}/build/spark</directory>
    <finalName>skiff-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <!-- Those that are left out report Spark's own jars. -->
            <arg>-Xlint:all,-classfile,-path,-processing</arg>
            <arg>-Xdoclint:all,-missing</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <!-- The published POM is ../package/spark.pom, not this one. -->
            <addMavenDescriptor>false</addMavenDescriptor>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <!-- Executors are started from the jars in SPARK_HOME. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputDirectory>${project.build.directory}/home/jars</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>--add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED</argLine>
          <forkedProcessTimeoutInSeconds>900</forkedProcessTimeoutInSeconds>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <environmentVariables>
            <SPARK_HOME>${project.build.directory}/home</SPARK_HOME>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_SCALA_VERSION>2.12</SPARK_SCALA_VERSION>
          </environmentVariables>
          <systemPropertyVariables>
            <skiff.classes>${project.build.outputDirectory}:${project.build.testOutputDirectory}</skiff.classes>
            <skiff.demo>${skiff.root}/tools/demo</skiff.demo>
            <skiff.sample>${skiff.root}/build/ocr/sample</skiff.sample>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
