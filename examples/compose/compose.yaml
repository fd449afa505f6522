# A head and two nodes that share a home directory, as on a cluster:
#
#   docker compose up --detach --build --wait
#   docker compose exec head jrun -H node1:2,node2:2 jrun-hello
#   docker compose down --volumes
name: jrun

x-host: &host
  build: ../..
  # Reaps orphans.
  init: true
  # MPI libraries talk through /dev/shm.
  shm_size: 1gb
  # sshd does not run as root.
  sysctls:
    net.ipv4.ip_unprivileged_port_start: 22
  volumes:
    - home:/home/mpi
  healthcheck:
    test: [CMD, ssh, -o, BatchMode=yes, localhost, "true"]
    interval: 5s

x-node: &node
  <<: *host
  # The first container to mount the volume fills it from the image.
  depends_on: [head]

services:
  head:
    <<: *host
    hostname: head
  node1:
    <<: *node
    hostname: node1
  node2:
    <<: *node
    hostname: node2

volumes:
  home:
