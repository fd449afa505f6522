package jrun.launcher.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * A YAML value that knows where it stands. Scalars keep their text, so {@code 010} and {@code no} stay as typed.
 *
 * @param place {@code file:line}, of the key if the value has one
 */
record Yaml(
        String place,
        @Nullable String scalar,
        @Nullable List<Yaml> list,
        @Nullable Map<String, Yaml> mapping) {
    private static final int DEEPEST = 10;

    static Yaml parse(String file, String text) {
        try (YAMLParser parser = new YAMLFactory().createParser(text)) {
            Yaml document = parser.nextToken() == null ? null : read(parser, file, place(parser, file), 0);
            if (parser.nextToken() != null && !parser.getText().isEmpty()) {
                throw new UsageException("a second YAML document starts here; keep one").at(place(parser, file));
            }
            return document == null ? new Yaml(file, "", null, null) : document;
        } catch (IOException e) {
            throw syntaxError(file, text, e);
        }
    }

    private static UsageException syntaxError(String file, String text, IOException e) {
        if (e.getCause() instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
            String problem = marked.getProblem().contains("TAB") ? "indent with spaces, not tabs" : marked.getProblem();
            if (text.contains("\u00A0")) {
                problem += "; the file has no-break spaces, which YAML does not take for spaces";
            }
            return new UsageException("not valid YAML: " + problem)
                    .at(file + ":" + (marked.getProblemMark().getLine() + 1));
        }
        String problem = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
        return new UsageException("not valid YAML in UTF-8: " + problem).at(file);
    }

    private static Yaml read(YAMLParser parser, String file, String place, int depth) throws IOException {
        if (parser.isCurrentAlias()) {
            throw new UsageException("YAML aliases are not supported; write the value out").at(place);
        }
        if (depth > DEEPEST) {
            throw new UsageException("values are nested more than " + DEEPEST + " deep").at(place);
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            var list = new ArrayList<Yaml>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                list.add(read(parser, file, place(parser, file), depth + 1));
            }
            return new Yaml(place, null, list, null);
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            var mapping = new LinkedHashMap<String, Yaml>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                String keyPlace = place(parser, file);
                parser.nextToken();
                if (mapping.put(key, read(parser, file, keyPlace, depth + 1)) != null) {
                    throw new UsageException(Text.quote(key) + " is given twice; keep one").at(keyPlace);
                }
            }
            return new Yaml(place, null, null, mapping);
        }
        return new Yaml(place, parser.getText(), null, null);
    }

    private static String place(YAMLParser parser, String file) {
        return file + ":" + parser.currentTokenLocation().getLineNr();
    }

    String text(String what) {
        if (scalar == null || scalar.indexOf('\0') >= 0) {
            throw error(what + " takes one value; put it in quotes if it has a colon or starts with a bracket");
        }
        return scalar;
    }

    /** The items of a list. Any other value counts as a list of one. */
    List<Yaml> items() {
        return list == null ? List.of(this) : list;
    }

    Map<String, Yaml> entries(String what) {
        if ("".equals(scalar)) {
            return Map.of();
        }
        if (mapping == null) {
            throw error(what + " must hold 'key: value' lines, with a space after the colon");
        }
        return mapping;
    }

    UsageException error(String message) {
        return new UsageException(message).at(place);
    }
}
