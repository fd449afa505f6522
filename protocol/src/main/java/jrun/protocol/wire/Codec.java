package jrun.protocol.wire;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jrun.linux.OsText;
import org.jspecify.annotations.Nullable;

/**
 * Encodes messages from their declarations: records, sealed interfaces, enums, lists, maps, strings, byte arrays, int,
 * long, boolean and Duration. There are no field names or versions, because both ends are the same build. Only the
 * declared types can be instantiated, whatever the bytes say.
 */
public final class Codec {
    private static final byte NULL = 0;
    private static final byte VALUE = 1;
    private static final byte REPEAT = 2;
    private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();

    /** What reflection says about a class, looked up once. */
    private record Shape(
            List<?> choices,
            Method[] fields,
            Type[] types,
            @Nullable Constructor<?> constructor) {}

    private ByteBuffer out;

    /** Lists, maps and byte arrays are sent once, however often a message refers to them, and numbered in order. */
    private final IdentityHashMap<Object, Integer> sent = new IdentityHashMap<>();

    private final List<Object> received = new ArrayList<>();

    private Codec(ByteBuffer out) {
        this.out = out;
    }

    /** The result's bytes from 0 to its limit are the message. */
    public static <T> ByteBuffer encode(Class<T> type, T message) {
        return encode(type, message, ByteBuffer.allocate(256));
    }

    /** Overwrites {@code spare} if that is large enough. */
    static <T> ByteBuffer encode(Class<T> type, T message, ByteBuffer spare) {
        var codec = new Codec(spare.clear());
        try {
            codec.write(type, message);
        } catch (ReflectiveOperationException notPublic) {
            throw new IllegalArgumentException("cannot encode " + message.getClass(), notPublic);
        }
        return codec.out.flip();
    }

    public static <T> byte[] toBytes(Class<T> type, T message) {
        ByteBuffer encoded = encode(type, message);
        byte[] bytes = new byte[encoded.limit()];
        encoded.get(bytes);
        return bytes;
    }

    public static <T> T decode(Class<T> type, ByteBuffer in) {
        try {
            Object message = new Codec(ByteBuffer.allocate(0)).read(type, in);
            if (message == null || in.hasRemaining()) {
                throw new ProtocolException("a message of the wrong length");
            }
            return type.cast(message);
        } catch (BufferUnderflowException
                | ReflectiveOperationException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException
                | ClassCastException
                | StackOverflowError malformed) {
            throw new ProtocolException("a malformed message");
        }
    }

    private void write(Type type, @Nullable Object value) throws ReflectiveOperationException {
        Integer earlier = isShared(type) ? sent.get(value) : null;
        if (value == null) {
            room(1).put(NULL);
        } else if (earlier != null) {
            room(5).put(REPEAT).putInt(earlier);
        } else {
            room(1).put(VALUE);
            writeValue(type, value);
            if (isShared(type)) {
                sent.put(value, sent.size());
            }
        }
    }

    private static boolean isShared(Type type) {
        return type instanceof ParameterizedType || type == byte[].class;
    }

    private void writeValue(Type type, Object value) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] elements = generic.getActualTypeArguments();
            if (value instanceof Map<?, ?> map) {
                room(4).putInt(map.size());
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    write(elements[0], entry.getKey());
                    write(elements[1], entry.getValue());
                }
            } else {
                room(4).putInt(((List<?>) value).size());
                for (Object element : (List<?>) value) {
                    write(elements[0], element);
                }
            }
        } else if (value instanceof Integer number) {
            room(4).putInt(number);
        } else if (value instanceof Long number) {
            room(8).putLong(number);
        } else if (value instanceof Duration duration) {
            room(12).putLong(duration.getSeconds()).putInt(duration.getNano());
        } else if (value instanceof Boolean flag) {
            room(1).put((byte) (flag ? 1 : 0));
        } else if (value instanceof String || value instanceof byte[]) {
            byte[] bytes = value instanceof String text ? OsText.encode(text) : (byte[]) value;
            room(4 + bytes.length).putInt(bytes.length).put(bytes);
        } else if (value instanceof Enum<?> constant) {
            room(1).put((byte) constant.ordinal());
        } else {
            writeRecord((Class<?>) type, value);
        }
    }

    private void writeRecord(Class<?> type, Object value) throws ReflectiveOperationException {
        Shape shape = shape(type);
        for (int i = 0; i < shape.choices.size(); i++) {
            if (shape.choices.get(i) instanceof Class<?> choice && choice.isInstance(value)) {
                room(1).put((byte) i);
                writeRecord(choice, value);
                return;
            }
        }
        for (int i = 0; i < shape.fields.length; i++) {
            write(shape.types[i], shape.fields[i].invoke(value));
        }
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Math.max(out.capacity() * 2, out.position() + bytes + 64))
                    .put(out.flip());
        }
        return out;
    }

    private @Nullable Object read(Type type, ByteBuffer in) throws ReflectiveOperationException {
        byte presence = in.get();
        if (presence != VALUE) {
            return presence == REPEAT ? received.get(in.getInt()) : null;
        }
        Object value = readValue(type, in);
        if (isShared(type)) {
            received.add(value);
        }
        return value;
    }

    private Object readValue(Type type, ByteBuffer in) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            return readCollection(generic.getActualTypeArguments(), in);
        } else if (type == int.class || type == Integer.class) {
            return in.getInt();
        } else if (type == long.class || type == Long.class) {
            return in.getLong();
        } else if (type == Duration.class) {
            return Duration.ofSeconds(in.getLong(), in.getInt());
        } else if (type == boolean.class || type == Boolean.class) {
            return in.get() != 0;
        } else if (type == String.class || type == byte[].class) {
            byte[] bytes = new byte[count(in)];
            in.get(bytes);
            return type == String.class ? OsText.decode(bytes) : bytes;
        }
        return readDeclared((Class<?>) type, in);
    }

    private Object readCollection(Type[] elements, ByteBuffer in) throws ReflectiveOperationException {
        int count = count(in);
        if (elements.length == 2) {
            var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
            for (int i = 0; i < count; i++) {
                map.put(read(elements[0], in), read(elements[1], in));
            }
            return map;
        }
        var list = new ArrayList<@Nullable Object>(count);
        for (int i = 0; i < count; i++) {
            list.add(read(elements[0], in));
        }
        return list;
    }

    private Object readDeclared(Class<?> type, ByteBuffer in) throws ReflectiveOperationException {
        Shape shape = shape(type);
        if (shape.constructor == null) {
            int index = in.get() & 0xFF;
            if (index >= shape.choices.size()) {
                throw new ProtocolException("an unknown kind of " + type.getSimpleName());
            }
            Object choice = shape.choices.get(index);
            return choice instanceof Class<?> subtype ? readDeclared(subtype, in) : choice;
        }
        @Nullable Object[] values = new Object[shape.types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(shape.types[i], in);
        }
        return shape.constructor.newInstance(values);
    }

    /** Every element takes a byte at least, so a count can be checked before memory is set aside for it. */
    private static int count(ByteBuffer in) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining()) {
            throw new ProtocolException("a count of " + count + " with " + in.remaining() + " bytes left");
        }
        return count;
    }

    private static Shape shape(Class<?> type) throws NoSuchMethodException {
        Shape shape = SHAPES.get(type);
        if (shape == null) {
            shape = reflect(type);
            SHAPES.put(type, shape);
        }
        return shape;
    }

    private static Shape reflect(Class<?> type) throws NoSuchMethodException {
        if (!type.isRecord()) {
            Object[] choices = type.isEnum() ? type.getEnumConstants() : type.getPermittedSubclasses();
            return new Shape(Arrays.asList(choices), new Method[0], new Type[0], null);
        }
        RecordComponent[] components = type.getRecordComponents();
        var fields = new Method[components.length];
        var types = new Type[components.length];
        var erased = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            fields[i] = components[i].getAccessor();
            types[i] = components[i].getGenericType();
            erased[i] = components[i].getType();
        }
        return new Shape(List.of(), fields, types, type.getConstructor(erased));
    }
}
