package jrun.diagnostics.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object. Its values are strings, numbers, booleans, null, maps, iterables and other objects. */
public final class Json {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    public Json with(String name, @Nullable Object value) {
        members.put(name, value);
        return this;
    }

    public String toLine() throws IOException {
        var text = new StringWriter();
        writeTo(text);
        return text.toString();
    }

    /** Writes one line of ASCII, and closes the writer. */
    public void writeTo(Writer writer) throws IOException {
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator out = factory.createGenerator(writer)) {
            write(out, this);
            out.writeRaw('\n');
        }
    }

    private static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof Json object) {
            write(out, object.members);
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : map.entrySet()) {
                out.writeFieldName(String.valueOf(member.getKey()));
                write(out, member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof Iterable<?> elements) {
            out.writeStartArray();
            for (Object element : elements) {
                write(out, element);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }
}
