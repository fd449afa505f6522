package jrun.diagnostics.report;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;
import jrun.protocol.HostRanges;

/** Trouble with hosts. Those with the same trouble share a line. */
public final class HostReport {
    private static final int MAX_DETAILS = 8;

    private HostReport() {}

    /** A paragraph for each cause: the hosts, the details, and what to do. */
    public static String ofLogins(Map<Host, LoginFailure> failures) {
        var causes = new EnumMap<LoginFailure.Cause, Map<String, List<String>>>(LoginFailure.Cause.class);
        failures.forEach((host, failure) -> causes.computeIfAbsent(failure.kind(), kind -> new LinkedHashMap<>())
                .computeIfAbsent(failure.detail(), detail -> new ArrayList<>())
                .add(host.name()));
        var text = new StringBuilder();
        causes.forEach((cause, details) -> {
            List<String> hosts = details.values().stream().flatMap(List::stream).toList();
            text.append(HostRanges.fold(hosts) + ": " + cause.description() + "\n");
            details.entrySet().stream()
                    .filter(detail -> !detail.getKey().isEmpty())
                    .limit(MAX_DETAILS)
                    .forEach(detail -> text.append(
                            ((details.size() == 1 ? "" : HostRanges.fold(detail.getValue()) + ": ") + detail.getKey())
                                    .indent(2)));
            text.append(cause.remedy().replace("HOST", hosts.getFirst()).indent(2));
        });
        return text.toString();
    }

    static String ofRefusals(Map<String, FromAgent.Refused> refusals) {
        var reasons = new LinkedHashMap<String, List<String>>();
        refusals.forEach((host, refusal) -> reasons.computeIfAbsent(refusal.reason(), reason -> new ArrayList<>())
                .add(host));
        var text = new StringBuilder();
        reasons.forEach((reason, hosts) -> text.append("on " + HostRanges.fold(hosts) + ", " + reason + "\n"));
        return text.toString();
    }
}
