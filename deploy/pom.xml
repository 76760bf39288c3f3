<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tailrace-deploy</artifactId>
  <description>Launchers, their logging, and the tarball.</description>

  <dependencies>
    <dependency>
      <groupId>io.tailrace</groupId>
      <artifactId>tailrace-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tailrace</groupId>
      <artifactId>tailrace-controller</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tailrace</groupId>
      <artifactId>tailrace-cli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>launch</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <!-- Copying over the old installation would keep stale files, and change jars under running programs. -->
          <execution>
            <id>remove-old-installation</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>tailrace/**</include>
                    <include>tailrace-*.tar.gz</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <id>installation</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>tailrace</finalName>
              <descriptors>
                <descriptor>src/main/assembly/installation.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
          <execution>
            <id>tarball</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>tailrace-${project.version}</finalName>
              <descriptors>
                <descriptor>src/main/assembly/tarball.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
