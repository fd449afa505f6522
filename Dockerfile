# A host for a small MPI cluster: jrun, sshd and MPICH. examples/compose runs three of them.

# Needs a JDK 25 and Maven.
ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-25
# Needs apt and glibc 2.34.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN JAVA_HOME=$(distribution/find-jdk) mvn -B -q -Dmaven.test.skip -pl distribution -am package

FROM ${BASE_IMAGE}
# The package makes host keys, which every container of the image would share.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      openssh-server openssh-client mpich libmpich-dev gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_* \
 && useradd --create-home --shell /bin/bash --password '*' mpi
COPY --from=build /src/target/jrun /opt/jrun
COPY distribution/packaging/container-host /usr/local/bin/
RUN ln -s /opt/jrun/bin/jrun /opt/jrun/bin/jrun-hello /usr/local/bin

USER mpi
WORKDIR /home/mpi
EXPOSE 22
CMD ["container-host"]
