<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.prejni</groupId>
    <artifactId>prejni-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>prejni-opencl</artifactId>
  <description>OpenCL 1.2 to 3.0 for Java, with its native library</description>

  <properties>
    <cmake.target>prejni-opencl</cmake.target>
    <cmake.unneeded>PREJNI_AGENT</cmake.unneeded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.prejni</groupId>
      <artifactId>prejni-dispatch</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${prejni.native}/lib</directory>
        <includes>
          <include>libprejni-opencl.so</include>
        </includes>
        <targetPath>org/prejni/opencl/linux-${os.arch}</targetPath>
      </resource>
      <resource>
        <directory>${prejni.native}/notices</directory>
        <includes>
          <include>${project.artifactId}-NOTICES.txt</include>
        </includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>native</id>
      <activation>
        <property>
          <name>!prejni.build</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
