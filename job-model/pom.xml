<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>job-model</artifactId>
  <description>Requests, hosts, placement and a job's lifecycle, without I/O, threads or clocks</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>pmi-server</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
