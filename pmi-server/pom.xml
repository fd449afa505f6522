<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>pmi-server</artifactId>
  <description>PMI-1, PMI-2 and PMIx, and the key-value store</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
