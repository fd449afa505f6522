<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>hello</artifactId>
  <description>jrun-hello, a PMI client that shows a whole job without MPI</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>linux</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
