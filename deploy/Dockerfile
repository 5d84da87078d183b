# The image of one program. MODULE is its folder; PACKAGES are what it needs from Debian.
ARG BASE=debian:bookworm-slim

# The same for every image, so it runs once.
FROM maven:3.9-eclipse-temurin-25 AS build
COPY . /source
RUN --mount=type=cache,target=/root/.m2 /source/deploy/image/assemble /image

FROM ${BASE}
RUN useradd --uid 10001 --home-dir /var/lib/rookery rookery && install -d -o rookery -g rookery -m 700 /var/lib/rookery /dumps
COPY --from=build /image/java /opt/java
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
      apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $PACKAGES && \
      apt-get clean && rm -rf /var/lib/apt/lists/* /var/lib/mysql; \
    fi
ARG MODULE
COPY --from=build /image/${MODULE} /opt/rookery
ENV HOME=/var/lib/rookery ROOKERY_HOME=/var/lib/rookery LC_ALL=C.UTF-8 \
    PATH=/opt/rookery/bin:/opt/java/bin:/usr/sbin:/usr/bin:/sbin:/bin
USER 10001:10001
ENTRYPOINT ["java", "@/opt/rookery/java.args"]
