package jrun.bootstrap;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import org.jspecify.annotations.Nullable;

/** The launching host's names and addresses. */
public final class ThisMachine {
    private static final String NAME = Proc.hostName();

    private ThisMachine() {}

    /** Whether the name alone shows that ranks can start here without a login. */
    public static boolean isNamed(Host host) {
        return isOwnLogin(host)
                && (host.name().equalsIgnoreCase(NAME) || host.name().equals("localhost"));
    }

    /** The same by looking the name up, which can block. */
    public static boolean isResolved(Host host) {
        try {
            if (isOwnLogin(host)) {
                InetAddress address = InetAddress.getByName(host.name());
                return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
            }
        } catch (UnknownHostException | SocketException perhapsAnAlias) {
            // ssh may know the name.
        }
        return false;
    }

    /** The addresses that agents may try, IPv4 first. {@code iface} is an interface's name or an address. */
    public static List<InetAddress> addresses(@Nullable String iface) throws LoginFailure {
        var addresses = new ArrayList<InetAddress>();
        var names = new ArrayList<String>();
        try {
            for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                for (InetAddress address : Collections.list(network.getInetAddresses())) {
                    boolean linkLocal = address.isLinkLocalAddress() && !(address instanceof Inet4Address);
                    if (!linkLocal && network.isUp()) {
                        names.add(network.getName() + " ("
                                + address.getHostAddress().split("%", -1)[0] + ")");
                        if (iface == null || iface.equals(network.getName()) || isLiteral(iface, address)) {
                            addresses.add(address instanceof Inet4Address ? 0 : addresses.size(), address);
                        }
                    }
                }
            }
        } catch (SocketException noNetwork) {
            // With no address to call, agents stay on their SSH channels.
        }
        if (iface != null && addresses.isEmpty()) {
            throw new LoginFailure(
                    LoginFailure.Cause.NO_PORT,
                    "this host has no interface or address " + iface + "; it has " + String.join(", ", names));
        }
        return iface == null ? addresses : List.of(addresses.getFirst());
    }

    private static boolean isLiteral(String text, InetAddress address) {
        try {
            return InetAddress.ofLiteral(text).equals(address);
        } catch (IllegalArgumentException aName) {
            return false;
        }
    }

    /** Another port or user means another sshd or account, even on this machine. */
    private static boolean isOwnLogin(Host host) {
        return (host.port() == 0 || host.port() == 22)
                && (host.user() == null || host.user().equals(System.getProperty("user.name")));
    }
}
