package jrun.agent.job;

import jrun.agent.pmi.NodePmi;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.Spawner;
import jrun.linux.EventLoop;

/** What all jobs on a node share. */
public record NodeServices(EventLoop loop, NodeLogin login, NodePmi pmi, Spawner spawner) {}
