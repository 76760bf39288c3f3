<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>installation</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <!-- The programs share one folder of jars. Each program's manifest names the ones that it uses. -->
  <moduleSets>
    <moduleSet>
      <useAllReactorProjects>true</useAllReactorProjects>
      <includes>
        <include>io.tailrace:tailrace-agent</include>
        <include>io.tailrace:tailrace-controller</include>
        <include>io.tailrace:tailrace-cli</include>
      </includes>
      <binaries>
        <outputDirectory>lib</outputDirectory>
        <outputFileNameMapping>${module.artifactId}.jar</outputFileNameMapping>
        <unpack>false</unpack>
        <dependencySets>
          <dependencySet>
            <outputDirectory>lib</outputDirectory>
            <excludes>
              <exclude>io.tailrace:tailrace-agent</exclude>
              <exclude>io.tailrace:tailrace-controller</exclude>
              <exclude>io.tailrace:tailrace-cli</exclude>
            </excludes>
          </dependencySet>
        </dependencySets>
      </binaries>
    </moduleSet>
  </moduleSets>

  <files>
    <file>
      <source>${project.build.directory}/launch.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>src/main/dist</directory>
      <outputDirectory></outputDirectory>
      <excludes>
        <exclude>bin/*</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>src/main/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}</directory>
      <outputDirectory></outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
