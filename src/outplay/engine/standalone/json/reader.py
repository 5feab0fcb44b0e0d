"""JSON into a compiled value. Nothing is written that the compiled rules could not have held."""

import math

from outplay.engine.core.hashing import GOLDEN_RATIO
from outplay.engine.standalone import phrases
from outplay.engine.standalone.json import forms, tokens
from outplay.engine.standalone.json.forms import MET_BYTES, Form, Forms, met_at
from outplay.engine.standalone.json.text import BAD_FIELDS, CLOSE_ARRAY, OPEN_ARRAY, POINT, Text
from outplay.engine.standalone.json.tokens import Parser, token_at
from outplay.engine.standalone.memory import (
    WORD,
    Memory,
    clear,
    floats_at,
    short_floats_at,
    store,
    words_at,
)
from outplay.native.structs import Struct, copy_bytes, low_word, shift_unsigned, struct
from outplay.native.vectors import byte_at

TAG_SHIFT = 56
MAX_MET = 2**13


@struct
class Reader(Struct):
    """Each method says whether the token fits. Tokens are passed by address."""

    forms: Forms
    parser: Parser
    arena: Memory
    history: int
    history_room: int
    met: int
    met_count: int
    hash: int
    """Of the latest value, as sets and dicts find it."""
    misfit: int
    wanted: int
    """The furthest token that did not fit, and what it should have been."""

    def refuse(self, token: int, wanted: int) -> bool:
        if token >= self.misfit:
            self.misfit, self.wanted = token, wanted
        return False

    def explain(self, text: Text) -> None:
        text.fail(BAD_FIELDS, phrases.FIELDS)
        holder = 0
        while holder != self.misfit:
            token = self.misfit
            while token_at(token).parent != holder:
                token = token_at(token).parent
            if holder:
                self.name_step(text, holder, token)
            holder = token
        text.add(phrases.MUST_BE)
        text.add(self.wanted)
        text.add(phrases.BUT_IS)
        text.quote(token_at(holder).start, token_at(holder).end)
        text.put(POINT)

    def name_step(self, text: Text, holder: int, token: int) -> None:
        item = key = token_at(holder).first
        index = 0
        while item != token:
            key, item, index = item, token_at(item).next, index + 1
        if token_at(holder).kind == tokens.ARRAY:
            text.put(OPEN_ARRAY)
            text.integer(index)
            text.put(CLOSE_ARRAY)
        else:
            name = token_at(key if index & 1 else token)
            text.put(POINT)
            text.quote(name.start + 1, name.end - 1)

    def allocate(self, token: int, size: int) -> int:
        if self.arena.has(size):
            return self.arena.zeros(size)
        return self.refuse(token, phrases.SMALLER)

    def read(self, offset: int, token: int, address: int) -> bool:
        form, number, misfit = self.forms.form(offset), self.met_count, self.misfit
        if form.has_identity:
            earlier = self.parser.named(token_at(token), phrases.SAME_AS)
            if earlier:
                return self.read_again(offset, earlier, address)
            if number == MAX_MET:
                return self.refuse(token, phrases.SMALLER)
            met = met_at(self.met + number * MET_BYTES)
            met.address, met.form, met.hash = address, offset, 0
            self.met_count += 1
        self.hash = self.misfit = 0
        if not self.read_value(form, token, address):
            if not self.misfit:
                self.refuse(token, form.wanted)
            return False
        if form.has_identity:
            met_at(self.met + number * MET_BYTES).hash = self.hash
        self.misfit = misfit
        return True

    def read_again(self, offset: int, token: int, address: int) -> bool:
        parser = self.parser
        if parser.is_integer(token_at(token)) and 0 <= parser.integer < self.met_count:
            met = met_at(self.met + low_word(parser.integer) * MET_BYTES)
            if met.form == offset:
                copy_bytes(address, met.address, self.forms.form(offset).size)
                self.hash = met.hash
                return True
        return self.refuse(token, phrases.EARLIER)

    def read_value(self, form: Form, token: int, address: int) -> bool:
        kind, given = form.kind, token_at(token)
        if kind == forms.INTEGER:
            return self.read_integer(form, token, address)
        if kind == forms.FLOAT:
            return self.read_float(form, token, address)
        if kind == forms.ATOM:
            for index in range(form.count):
                part = self.forms.part(form, index)
                if self.parser.equals(given, self.forms.data + part.text):
                    store(address, form.size, part.number)
                    self.hash = part.hash
                    return True
            return False
        if kind == forms.UNION:
            return self.read_variant(form, token, address)
        if kind == forms.RECORD or kind == forms.INSTANCE:
            return given.kind == tokens.OBJECT and self.read_object(form, token, address)
        if kind == forms.TABLE:
            is_dict = given.kind == tokens.OBJECT and form.count > 2
            return (is_dict or given.kind == tokens.ARRAY) and self.read_table(form, token, address)
        if form.is_text:
            return given.kind == tokens.STRING and self.read_letters(form, token, address)
        if kind == forms.IGNORED or given.kind != tokens.ARRAY:
            return kind == forms.IGNORED
        if kind == forms.RANGE:
            return self.read_range(token, address)
        if kind == forms.ARRAY:
            return self.read_array(form, token, address)
        return self.read_items(form, token, address)

    def read_integer(self, form: Form, token: int, address: int) -> bool:
        parser, given = self.parser, token_at(token)
        if form.takes_booleans and tokens.FALSE <= given.kind <= tokens.TRUE:
            parser.integer = given.kind - tokens.FALSE
        elif not parser.is_integer(given):
            return False
        store(address, form.size, parser.integer)
        self.hash = low_word(parser.integer)
        return form.low <= parser.integer <= form.high

    def read_float(self, form: Form, token: int, address: int) -> bool:
        if not self.parser.is_number(token_at(token)):
            return False
        number = self.parser.number
        if form.size == WORD:
            floats_at(address)[0] = number
        else:
            short_floats_at(address)[0] = number
        self.hash = int(number) if math.isfinite(number) and abs(number) < 2.0**63 else 0
        return True

    def read_variant(self, form: Form, token: int, address: int) -> bool:
        top, met_count, misfit, wanted = self.arena.top, self.met_count, token, form.wanted
        for index in range(form.count):
            part = self.forms.part(form, index)
            clear(address, form.size)
            store(address, 1, part.number)
            if self.read(part.form, token, address + 1):
                return True
            if self.misfit > misfit:
                misfit, wanted = self.misfit, self.wanted
            self.arena.top, self.met_count = top, met_count
        self.misfit, self.wanted = misfit, wanted
        return False

    def read_object(self, form: Form, token: int, address: int) -> bool:
        parser, given, total = self.parser, token_at(token), 0
        name = parser.named(given, phrases.TYPE) if form.name else 0
        if name and not parser.equals(token_at(name), self.forms.data + form.name):
            return False
        if not form.is_open and not self.knows_all(form, token, name):
            return False
        is_instance = form.kind == forms.INSTANCE
        if is_instance:
            words_at(address)[0] = self.allocate(token, form.item_size)
            address = words_at(address)[0]
        for index in range(form.count if address else 0):
            part = self.forms.part(form, index)
            member = parser.named(given, part.text)
            if not member:
                if part.wanted:
                    return self.refuse(token, part.wanted)
            elif not is_instance or not parser.equals(
                token_at(member), parser.data + phrases.UNSET
            ):
                if not self.read(part.form, member, address + part.offset):
                    return False
                if is_instance:
                    words_at(address)[0] |= 1 << part.number
                if part.hash:
                    total = total * GOLDEN_RATIO + self.hash
        self.hash = total
        return address != 0

    def knows_all(self, form: Form, token: int, name: int) -> bool:
        key = token_at(token).first
        while key:
            value = token_at(key).next
            is_known = value == name
            for index in range(form.count):
                text = self.forms.data + self.forms.part(form, index).text
                is_known = is_known or self.parser.equals(token_at(key), text)
            if not is_known:
                return self.refuse(value, phrases.LEFT_OUT)
            key = token_at(value).next
        return True

    def open_row(self, row: Form, token: int, address: int) -> int:
        """Where to put its items. Zero if it cannot have so many."""
        length, words = token_at(token).count, words_at(address)
        if row.kind == forms.LIST:
            capacity = length + row.capacity
            words[0] = header = self.allocate(token, forms.HEADER_BYTES + capacity * row.item_size)
            if not header:
                return 0
            words = words_at(header)
            words[0], words[1], words[2] = length, capacity, header + forms.HEADER_BYTES
            return words[2]
        if row.kind == forms.SPAN:
            if row.capacity == forms.VARIES:
                words[1] = length
            elif length != row.capacity:
                return 0
            words[0] = self.allocate(token, length * row.item_size)
            return words[0]
        if length > row.capacity or (length < row.capacity and not row.is_ragged):
            return 0
        clear(address, row.size)
        store(address, forms.LENGTH_BYTES * row.is_ragged, length)
        if row.kind == forms.HISTORY:
            return self.history
        return address + forms.LENGTH_BYTES * row.is_ragged

    def read_items(self, form: Form, token: int, address: int) -> bool:
        is_tuple, item, total = form.kind == forms.TUPLE, token_at(token).first, 0
        items = address if is_tuple else self.open_row(form, token, address)
        if not items or (is_tuple and token_at(token).count != form.count):
            return False
        for index in range(token_at(token).count):
            own, offset = form.item, index * form.item_size
            if is_tuple:
                own, offset = self.forms.part(form, index).form, self.forms.part(form, index).offset
            if not self.read(own, item, items + offset):
                return False
            item, total = token_at(item).next, total * GOLDEN_RATIO + self.hash
        self.hash = total
        return True

    def read_letters(self, row: Form, token: int, address: int) -> bool:
        """The hash of a letter is its code point."""
        items, letters = self.open_row(row, token, address), self.forms.form(row.item)
        self.parser.at = token_at(token).start + 1
        for index in range(token_at(token).count if items else 0):
            code, found = self.parser.character(), 0
            while found < letters.count and self.forms.part(letters, found).hash != code:
                found += 1
            if found == letters.count:
                return False
            number = self.forms.part(letters, found).number
            store(items + index * row.item_size, letters.size, number)
            self.hash = self.hash * GOLDEN_RATIO + code
        return items != 0

    def read_range(self, token: int, address: int) -> bool:
        parser, words, item = self.parser, words_at(address), token_at(token).first
        words[0], words[2] = 0, 1
        for index in range(token_at(token).count):
            if not parser.is_integer(token_at(item)):
                return False
            if index < 2:
                words[2 * index] = low_word(parser.integer) - words[0]
            if parser.integer != words[0] + index * words[2]:
                return False
            item = token_at(item).next
        words[1] = words[0] + token_at(token).count * words[2]
        return words[2] != 0

    def column(self, form: Form, index: int) -> Form:
        return self.forms.form(self.forms.part(form, index).form)

    def open_column(self, form: Form, index: int, token: int, address: int) -> int:
        address += self.forms.part(form, index).offset
        return self.open_row(self.column(form, index), token, address)

    def read_table(self, form: Form, token: int, address: int) -> bool:
        tags = self.open_column(form, 0, token, address)
        keys = values = self.open_column(form, 1, token, address)
        if form.count > 2:
            values = self.open_column(form, 2, token, address)
        if not (tags and keys and values):
            return False
        key_row, value_row = self.column(form, 1), self.column(form, form.count - 1)
        entry, total = token_at(token).first, 0
        for index in range(token_at(token).count):
            key = self.key_in(form, entry)
            if not key:
                return self.refuse(entry, phrases.A_PAIR)
            if not self.read(key_row.item, key, keys + index * key_row.item_size):
                return False
            tag = shift_unsigned(self.hash * GOLDEN_RATIO, TAG_SHIFT)
            store(tags + index, 1, tag)
            if self.is_repeated(form, key, tags, index):
                return self.refuse(key, phrases.GIVEN_ONCE)
            place = values + index * value_row.item_size
            if form.count > 2 and not self.read(value_row.item, token_at(key).next, place):
                return False
            entry, total = self.next_entry(entry), total + tag
        self.hash = total
        return True

    def key_in(self, form: Form, entry: int) -> int:
        given = token_at(entry)
        if form.count == 2 or token_at(given.parent).kind == tokens.OBJECT:
            return entry
        return given.first if given.kind == tokens.ARRAY and given.count == 2 else 0

    def next_entry(self, entry: int) -> int:
        after = token_at(entry).next
        return (
            token_at(after).next
            if token_at(token_at(entry).parent).kind == tokens.OBJECT
            else after
        )

    def is_repeated(self, form: Form, key: int, tags: int, index: int) -> bool:
        """Objects that are compared by identity may look alike."""
        holder = token_at(key).parent
        if form.count > 2 and token_at(holder).kind == tokens.ARRAY:
            holder = token_at(holder).parent
        entry = token_at(holder).first
        for earlier in range(0 if form.is_open else index):
            is_alike = byte_at(tags + earlier) == byte_at(tags + index)
            if is_alike and self.parser.are_equal(
                token_at(self.key_in(form, entry)), token_at(key)
            ):
                return True
            entry = self.next_entry(entry)
        return False

    def length_of(self, form: Form, depth: int, array: int) -> int:
        axis = self.forms.axis(form, depth)
        return words_at(array + axis.length_at)[0] if axis.length_at else axis.length

    def stride_of(self, form: Form, depth: int, array: int) -> int:
        axis = self.forms.axis(form, depth)
        return words_at(array + axis.stride_at)[0] if axis.stride_at else axis.stride

    def read_array(self, form: Form, token: int, array: int) -> bool:
        inner, size, below, usual = token, form.item_size, 0, form.item_size
        for depth in range(form.count):
            axis = self.forms.axis(form, depth)
            if axis.length_at:
                length = token_at(inner).count if inner else 0
                words_at(array + axis.length_at)[0] = min(length, axis.length)
            inner = token_at(inner).first if inner else 0
        for depth in range(form.count - 1, -1, -1):
            if self.forms.axis(form, depth).stride_at:
                words_at(array + self.forms.axis(form, depth).stride_at)[0] = usual
            length = self.length_of(form, depth, array)
            reach = max(length - 1, 0) * self.stride_of(form, depth, array)
            size, below, usual = size + abs(reach), below - min(reach, 0), usual * length
        address = array
        if not form.is_inline:
            address = self.allocate(token, size)
            words_at(array)[0] = address + below
        return address != 0 and self.read_axis(form, token, array, 0, address + below)

    def read_axis(self, form: Form, token: int, array: int, depth: int, address: int) -> bool:
        given, stride = token_at(token), self.stride_of(form, depth, array)
        if given.kind != tokens.ARRAY or given.count != self.length_of(form, depth, array):
            return False
        item = given.first
        while item and self.read_element(form, item, array, depth + 1, address):
            item, address = token_at(item).next, address + stride
        return not item

    def read_element(self, form: Form, token: int, array: int, depth: int, address: int) -> bool:
        if depth == form.count:
            return self.read(form.item, token, address)
        return self.read_axis(form, token, array, depth, address)
