<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rookery</groupId>
    <artifactId>rookery</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rookery-processes</artifactId>
  <description>Processes that outlive their starter: starting them detached, and knowing them again later.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rookery</groupId>
      <artifactId>rookery-contracts</artifactId>
    </dependency>
  </dependencies>
</project>
