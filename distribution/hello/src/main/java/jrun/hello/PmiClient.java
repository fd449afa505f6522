package jrun.hello;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import jrun.linux.FdStreams;

/** As much of a PMI-1 client as an exchange of addresses needs. */
final class PmiClient {
    private final BufferedReader replies;
    private final OutputStream commands;
    private final String keySpace;

    PmiClient(int fd) throws IOException {
        replies = new BufferedReader(new InputStreamReader(FdStreams.input(fd), US_ASCII));
        commands = FdStreams.output(fd);
        call("cmd=init pmi_version=1 pmi_subversion=1");
        keySpace = field(call("cmd=get_my_kvsname"), "kvsname");
    }

    void put(String key, String value) throws IOException {
        call("cmd=put kvsname=" + keySpace + " key=" + key + " value=" + value);
    }

    void barrier() throws IOException {
        call("cmd=barrier_in");
    }

    String get(String key) throws IOException {
        return field(call("cmd=get kvsname=" + keySpace + " key=" + key), "value");
    }

    void finish() throws IOException {
        call("cmd=finalize");
    }

    private String call(String command) throws IOException {
        commands.write((command + "\n").getBytes(US_ASCII));
        String reply = replies.readLine();
        if (reply == null || (reply.contains(" rc=") && !field(reply, "rc").equals("0"))) {
            throw new IOException("PMI answered \"" + command + "\" with " + (reply == null ? "end of file" : reply));
        }
        return reply;
    }

    private static String field(String reply, String name) throws IOException {
        for (String field : reply.split(" ")) {
            if (field.startsWith(name + "=")) {
                return field.substring(name.length() + 1);
            }
        }
        throw new IOException("PMI's answer has no " + name + ": " + reply);
    }
}
