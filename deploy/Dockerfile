# The image of one program. MODULE is its folder; PACKAGES are what it needs from the base's distribution.
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --quiet -Dmaven.test.skip=true package
ARG MODULE
RUN mkdir /jars && tr : '\n' <"$MODULE/target/runtime-classpath.txt" | xargs cp -t /jars "$MODULE"/target/*.jar

FROM eclipse-temurin:25-jre
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
      apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $PACKAGES && \
      rm -rf /var/lib/apt/lists /var/lib/mysql; \
    fi
RUN useradd --uid 10001 --home-dir /var/lib/rookery rookery && install -d -o rookery -m 700 /var/lib/rookery /dumps
COPY --from=build /jars /opt/rookery
ENV ROOKERY_HOME=/var/lib/rookery CLASSPATH=/opt/rookery/* LC_ALL=C.UTF-8
USER rookery
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-Djdk.console=java.base", "--enable-native-access=ALL-UNNAMED"]
