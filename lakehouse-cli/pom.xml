<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lakehouse</groupId>
    <artifactId>lakehouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lakehouse-cli</artifactId>
  <description>The command line, which is also built as target/lakehouse.jar.</description>

  <properties>
    <module.name>dev.lakehouse.cli</module.name>
    <bringsTools>true</bringsTools>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>lakehouse-server</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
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
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakehouse</groupId>
      <artifactId>lakehouse-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.lakehouse.cli.Main</mainClass>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <outputFile>${project.build.directory}/lakehouse.jar</outputFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
