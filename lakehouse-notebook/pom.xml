<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lakehouse</groupId>
    <artifactId>lakehouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lakehouse-notebook</artifactId>
  <description>Tables, pictures and progress in Jupyter and JShell.</description>

  <properties>
    <module.name>dev.lakehouse.notebook</module.name>
    <bringsTools>true</bringsTools>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>lakehouse-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>compute-duckdb</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>storage-s3</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>storage-abfss</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>storage-gcs</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- Only in the one jar, where it keeps SLF4J from warning that it has no provider. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>lakehouse-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <skip>${skipNotebookJar}</skip>
          <outputFile>${project.build.directory}/lakehouse-notebook.jar</outputFile>
          <!-- The kernel has older versions of these, and its own would be found first. -->
          <relocations>
            <relocation>
              <pattern>org.apache.commons.lang3</pattern>
              <shadedPattern>dev.lakehouse.shaded.commons.lang3</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.google.gson</pattern>
              <shadedPattern>dev.lakehouse.shaded.gson</shadedPattern>
            </relocation>
          </relocations>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
