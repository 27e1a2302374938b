<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.prejni</groupId>
    <artifactId>prejni-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../java/pom.xml</relativePath>
  </parent>
  <artifactId>prejni-tests</artifactId>
  <description>Tests that start real JVMs</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <!-- Has the jar built first, and keeps it off the class path. -->
      <groupId>org.prejni</groupId>
      <artifactId>prejni-agent</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.prejni</groupId>
      <artifactId>prejni-dispatch</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.prejni</groupId>
      <artifactId>prejni-opencl</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
      <version>0.24.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
          <systemPropertyVariables>
            <prejni.build>${prejni.build}</prejni.build>
            <prejni.source>${project.basedir}/..</prejni.source>
            <prejni.version>${project.version}</prejni.version>
            <prejni.repository>${settings.localRepository}</prejni.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
