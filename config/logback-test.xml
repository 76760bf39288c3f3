<?xml version="1.0" encoding="UTF-8"?>
<!-- For code that runs inside a test's own JVM. The programs' logging is deploy's ConsoleLogging. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.tailrace" level="INFO"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
