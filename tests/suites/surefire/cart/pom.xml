<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>suite</groupId><artifactId>suite</artifactId><version>1</version></parent>
  <artifactId>cart</artifactId>
</project>
