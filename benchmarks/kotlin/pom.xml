<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchmarks</groupId>
  <artifactId>peer</artifactId>
  <version>0-SNAPSHOT</version>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
      <version>2.20.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.jsonschema2pojo</groupId>
        <artifactId>jsonschema2pojo-maven-plugin</artifactId>
        <version>1.2.2</version>
        <configuration>
          <sourceDirectory>rooted.json</sourceDirectory>
          <outputDirectory>peer</outputDirectory>
          <targetPackage>peer</targetPackage>
          <dateTimeType>java.time.OffsetDateTime</dateTimeType>
          <useLongIntegers>true</useLongIntegers>
          <initializeCollections>false</initializeCollections>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
