<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/tailrace</directory>
      <outputDirectory></outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <excludes>
        <exclude>bin/*</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/tailrace/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
