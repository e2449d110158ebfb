<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would reach whoever imports this. -->
  <groupId>dev.lakehouse</groupId>
  <artifactId>lakehouse-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>One version for all the modules of Lakehouse.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>compute-duckdb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>storage-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>storage-abfss</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>storage-gcs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-notebook</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lakehouse</groupId>
        <artifactId>lakehouse-testing</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
