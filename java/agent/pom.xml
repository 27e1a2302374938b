<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.prejni</groupId>
    <artifactId>prejni-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>prejni-agent</artifactId>
  <description>The agent that makes JNI faster, as a jar for -javaagent</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <cmake.target>prejni_agent</cmake.target>
    <cmake.unneeded>PREJNI_OPENCL</cmake.unneeded>
    <shared.sources>${project.build.directory}/generated-sources/shared</shared.sources>
    <!-- What replaces the package line of NativeLibrary.java. -->
    <opencl.internal.driver>package org.prejni.agent;</opencl.internal.driver>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${prejni.native}/lib</directory>
        <includes>
          <include>libprejni-agent.so</include>
        </includes>
        <targetPath>org/prejni/agent/linux-${os.arch}</targetPath>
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
        <!-- Both jars unpack their library with one class. Each needs a copy in its own package:
             this jar stands alone, and a library belongs to the loader of the class that loads it. -->
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>share-native-library</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <resources>
                <resource>
                  <directory>../opencl/src/main/java/org/prejni/opencl/internal/driver</directory>
                  <includes>
                    <include>NativeLibrary.java</include>
                  </includes>
                  <filtering>true</filtering>
                </resource>
              </resources>
              <useDefaultDelimiters>false</useDefaultDelimiters>
              <delimiters>
                <delimiter>package org.prejni.*;</delimiter>
              </delimiters>
              <outputDirectory>${shared.sources}/org/prejni/agent</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compileSourceRoots>
            <root>${project.build.sourceDirectory}</root>
            <root>${shared.sources}</root>
          </compileSourceRoots>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Premain-Class>org.prejni.agent.Agent</Premain-Class>
              <Agent-Class>org.prejni.agent.Agent</Agent-Class>
            </manifestEntries>
          </archive>
        </configuration>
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
