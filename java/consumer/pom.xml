<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. `tools/dev consume java` builds a copy of it from the packages alone. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository>
      <id>skiff</id>
      <url>file://${skiff.repository}</url>
      <releases>
        <checksumPolicy>fail</checksumPolicy>
      </releases>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>dev.skiff</groupId>
      <artifactId>skiff</artifactId>
      <version>${skiff.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <argument>-Djava.io.tmpdir=${project.build.directory}</argument>
            <argument>-classpath</argument>
            <classpath/>
            <argument>Consumer</argument>
            <argument>${skiff.demo}</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
