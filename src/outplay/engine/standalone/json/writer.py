"""A compiled value as JSON."""

from outplay.engine.standalone import phrases
from outplay.engine.standalone.json import forms
from outplay.engine.standalone.json.forms import Form, Forms
from outplay.engine.standalone.json.text import (
    CLOSE_ARRAY,
    CLOSE_OBJECT,
    COLON,
    COMMA,
    OPEN_ARRAY,
    OPEN_OBJECT,
    QUOTE,
    Text,
)
from outplay.engine.standalone.json.tokens import MAX_DEPTH
from outplay.engine.standalone.memory import (
    WORD,
    Memory,
    floats_at,
    load,
    load_wide,
    short_floats_at,
    text_length,
    words_at,
)
from outplay.native.structs import Array, Struct, struct
from outplay.native.vectors import byte_at


@struct
class Writer(Struct):
    forms: Forms
    text: Array[Text]
    memory: Array[Memory]
    history: int
    met: int
    """Where the list starts of all that has an identity. Zero if it is simply written again."""
    depth: int
    length: int
    """Of the row that `items_of` was last asked about."""

    def write(self, offset: int, address: int) -> None:
        form, text = self.forms.form(offset), self.text[0]
        if self.depth > MAX_DEPTH // 2 or not self.memory[0].has(WORD):
            text.top = text.end
        if text.top < text.end and not (form.has_identity and self.refers_back(address)):
            self.depth += 1
            self.write_value(form, address)
            self.depth -= 1

    def follow(self, address: int) -> int:
        return load(address, self.forms.pointer_size)

    def refers_back(self, address: int) -> bool:
        if not self.met:
            return False
        text, target = self.text[0], self.follow(address)
        for number in range((self.memory[0].top - self.met) // WORD):
            if words_at(self.met)[number] == target:
                text.put(OPEN_OBJECT)
                self.key(phrases.SAME_AS)
                text.integer(number)
                text.put(CLOSE_OBJECT)
                return True
        words_at(self.memory[0].take(WORD))[0] = target
        return False

    def key(self, name: int) -> None:
        self.text[0].add(name)
        self.text[0].put(COLON)

    def write_value(self, form: Form, address: int) -> None:
        text, kind = self.text[0], form.kind
        if form.is_boolean:
            text.truth(byte_at(address) != 0)
        elif kind == forms.INTEGER:
            text.integer(load_wide(address, form.size, form.low < 0))
        elif kind == forms.FLOAT:
            text.number(floats_at(address)[0] if form.size == WORD else short_floats_at(address)[0])
        elif kind == forms.ATOM:
            text.add(self.atom(form, address))
        elif kind == forms.IGNORED:
            text.add(form.name if form.name else phrases.NULL)
        elif kind == forms.UNION:
            for index in range(form.count):
                if self.forms.part(form, index).number == byte_at(address):
                    self.write(self.forms.part(form, index).form, address + 1)
        elif kind == forms.RECORD:
            self.members(form, address, -1)
        elif kind == forms.INSTANCE:
            self.members(form, self.follow(address), words_at(self.follow(address))[0])
        elif kind == forms.ARRAY:
            self.elements(form, address, 0, address if form.is_inline else self.follow(address))
        elif form.is_text:
            self.letters(form, address)
        else:
            text.put(OPEN_OBJECT if form.is_object else OPEN_ARRAY)
            self.contents(form, address)
            text.put(CLOSE_OBJECT if form.is_object else CLOSE_ARRAY)

    def atom(self, form: Form, address: int) -> int:
        number = load(address, form.size)
        for index in range(form.count):
            if self.forms.part(form, index).number == number:
                return self.forms.part(form, index).text
        return phrases.NULL

    def members(self, form: Form, address: int, flags: int) -> None:
        text = self.text[0]
        text.put(OPEN_OBJECT)
        start = text.top
        if form.name:
            self.key(phrases.TYPE)
            text.add(form.name)
        for index in range(form.count):
            part = self.forms.part(form, index)
            own = self.forms.form(part.form)
            if own.kind != forms.IGNORED or own.name:
                text.separate(text.top - start)
                self.key(part.text)
                if flags >> part.number & 1:
                    self.write(part.form, address + part.offset)
                else:
                    text.add(phrases.UNSET)
        text.put(CLOSE_OBJECT)

    def items_of(self, row: Form, address: int) -> int:
        self.length = row.capacity
        if row.kind == forms.LIST:
            self.length = words_at(self.follow(address))[0]
            return self.follow(self.follow(address) + 2 * WORD)
        if row.kind == forms.SPAN:
            if row.capacity == forms.VARIES:
                self.length = words_at(address)[1]
            return self.follow(address)
        if row.is_ragged:
            self.length = load(address, forms.LENGTH_BYTES)
        if row.kind == forms.HISTORY:
            return self.history
        return address + forms.LENGTH_BYTES * row.is_ragged

    def letters(self, row: Form, address: int) -> None:
        text, items = self.text[0], self.items_of(row, address)
        text.put(QUOTE)
        for index in range(self.length):
            quoted = text.data + self.atom(self.forms.form(row.item), items + index * row.item_size)
            text.quote(quoted + 1, quoted + text_length(quoted) - 1)
        text.put(QUOTE)

    def contents(self, form: Form, address: int) -> None:
        text = self.text[0]
        if form.kind == forms.TUPLE:
            for index in range(form.count):
                part = self.forms.part(form, index)
                text.separate(index)
                self.write(part.form, address + part.offset)
        elif form.kind == forms.RANGE:
            start = number = words_at(address)[0]
            stop, step = words_at(address)[1], words_at(address)[2]
            while (number < stop if step > 0 else number > stop) and text.top < text.end:
                text.separate(number - start)
                text.integer(number)
                number += step
        elif form.kind == forms.TABLE:
            self.entries(form, address)
        else:
            items = self.items_of(form, address)
            for index in range(self.length):
                text.separate(index)
                self.write(form.item, items + index * form.item_size)

    def entries(self, form: Form, address: int) -> None:
        """The columns of a set are its tags and its keys. A dict has its values too."""
        text, is_dict = self.text[0], form.count > 2
        key_part, value_part = self.forms.part(form, 1), self.forms.part(form, form.count - 1)
        keys, values = self.forms.form(key_part.form), self.forms.form(value_part.form)
        first_key = self.items_of(keys, address + key_part.offset)
        first_value = self.items_of(values, address + value_part.offset)
        for index in range(self.length):
            text.separate(index)
            if is_dict and not form.is_object:
                text.put(OPEN_ARRAY)
            self.write(keys.item, first_key + index * keys.item_size)
            if is_dict:
                text.put(COLON if form.is_object else COMMA)
                self.write(values.item, first_value + index * values.item_size)
                if not form.is_object:
                    text.put(CLOSE_ARRAY)

    def elements(self, form: Form, array: int, depth: int, address: int) -> None:
        if depth == form.count:
            self.write(form.item, address)
        else:
            self.along_axis(form, array, depth, address)

    def along_axis(self, form: Form, array: int, depth: int, address: int) -> None:
        axis = self.forms.axis(form, depth)
        stride = words_at(array + axis.stride_at)[0] if axis.stride_at else axis.stride
        self.text[0].put(OPEN_ARRAY)
        for index in range(words_at(array + axis.length_at)[0] if axis.length_at else axis.length):
            self.text[0].separate(index)
            self.elements(form, array, depth + 1, address + index * stride)
        self.text[0].put(CLOSE_ARRAY)
