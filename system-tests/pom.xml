<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>system-tests</artifactId>
  <description>Tests and benchmarks that drive the built jrun</description>

  <!--
    No dependency on the product: this module sees only the tarball, and comes last in the build.
    So "mvn -pl system-tests verify" tests the last build without making another.
  -->

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <!-- Leaves the cores to the jobs under test. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djrun.checkout="${project.basedir}/.."</argLine>
          <runOrder>alphabetical</runOrder>
        </configuration>
        <executions>
          <execution>
            <id>cold</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <skip>${skipCold}</skip>
              <reportNameSuffix>cold</reportNameSuffix>
            </configuration>
          </execution>
          <execution>
            <id>resident</id>
            <goals>
              <goal>integration-test</goal>
            </goals>
            <configuration>
              <skip>${skipResident}</skip>
              <reportNameSuffix>resident</reportNameSuffix>
              <excludedGroups>cold-only</excludedGroups>
              <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
              <systemPropertyVariables>
                <jrun.resident>true</jrun.resident>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>verdict</id>
            <goals>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <properties>
    <skipCold>false</skipCold>
    <skipResident>false</skipResident>
  </properties>
</project>
