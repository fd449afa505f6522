<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>diagnostics</artifactId>
  <description>Failure and hang reports, jrun status and jrun doctor</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>coordinator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.21.4</version>
    </dependency>
  </dependencies>
</project>
