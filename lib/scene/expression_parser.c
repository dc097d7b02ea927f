/* A recursive descent parser, with a function for each level of Python's precedence. Each returns
 * NULL after an error. */
#include "scene/expression.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/number_text.h"
#include "scene/expression_words.h"
#include "scene/functions.h"
#include "scene/word_matching.h"

#include <stdio.h>
#include <string.h>

typedef struct parser {
    const p2_expression_source *source;
    const char *text, *next, *end;
    bool columns_known; /* the text stands in the source just as it is */
    int depth;
    uint64_t draw_count;
    uint8_t reads;
    p2_arena *arena;
    p2_expression_error *error;
} parser;

typedef struct token {
    const char *text;
    p2_operator joiner;
} token;

typedef p2_term *level(parser *self);

static level parse_conditional, parse_unary;

uint64_t p2_name_hash(const char *name) {
    return p2_hash_bytes(0, name, strlen(name));
}

bool p2_term_mentions(const p2_term *term, uint64_t name_hash) {
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        if (p2_term_mentions(operand, name_hash)) {
            return true;
        }
    }
    return term->kind == P2_TERM_NAME && term->hash == name_hash;
}

const p2_term *p2_bare_name(const p2_expression *expression) {
    const p2_term *term = expression->root;
    term = term->kind == P2_TERM_NEGATE ? term->operands : term;
    return term->kind == P2_TERM_NAME && !term->operands ? term : NULL;
}

static size_t count_characters(const char *start, const char *end) {
    size_t count = 0;
    for (; start < end; start++) {
        count += ((unsigned char)*start & 0xC0U) != 0x80;
    }
    return count;
}

static p2_place place_of(const parser *self, const char *start, const char *end) {
    p2_place place = self->source->place;
    if (self->columns_known) {
        place.column += (uint32_t)(self->source->quoted + count_characters(self->text, start));
        place.length = (uint16_t)count_characters(start, end);
    }
    return place;
}

static P2_PRINTF(3) p2_term *fail(parser *self, const char *start, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(self->error->cause.message, sizeof self->error->cause.message, format,
                    arguments);
    va_end(arguments);
    self->error->place = place_of(self, start, self->next > start ? self->next : start);
    return NULL;
}

static p2_term *fail_memory(parser *self) {
    self->error->out_of_memory = true;
    return fail(self, self->next, "out of memory");
}

static p2_term *fail_unexpected(parser *self, const char *wanted) {
    const char *start = self->next;
    if (start == self->end) {
        bool was_cut = self->source->cut_at_commas && strchr(self->text, '(');
        return fail(
            self, self->text, "the expression ends where %s should follow%s", wanted,
            was_cut ? "; inside [...] or {...}, put an expression that has a comma in quotes" : "");
    }
    const char *advice = p2_advice_on_symbol(self->text, self->next);
    uint32_t point = 0;
    size_t size = p2_utf8_decode(start, &point);
    self->next += size > 0 ? size : 1;
    while (p2_continues_word(start) && p2_continues_word(self->next)) {
        self->next++;
    }
    return fail(self, start, "unexpected '%.*s' in an expression%s", (int)(self->next - start),
                start, advice);
}

static const char *skip_spaces(parser *self) {
    while (*self->next == ' ' || *self->next == '\t' || *self->next == '\n') {
        self->next++;
    }
    return self->next;
}

/* Takes an operator, a bracket or a whole word if it comes next. */
static bool take(parser *self, const char *text) {
    const char *before = self->next;
    const char *start = skip_spaces(self);
    size_t length = *start == *text ? strlen(text) : 0;
    bool found = length > 0 && strncmp(start, text, length) == 0 &&
                 !(p2_starts_word(text) && p2_continues_word(start + length));
    self->next = found ? start + length : before;
    return found;
}

static bool require(parser *self, const char *text, const char *wanted) {
    if (take(self, text)) {
        return true;
    }
    skip_spaces(self);
    fail_unexpected(self, wanted);
    return false;
}

/* A term that runs from `start` to where the parser is. */
static p2_term *make(parser *self, p2_term_kind kind, const char *start, const p2_term *operands) {
    p2_term *term = p2_arena_new(self->arena, p2_term, 1);
    if (!term) {
        return fail_memory(self);
    }
    *term = (p2_term){.kind = (uint8_t)kind,
                      .start = (uint32_t)(start - self->text),
                      .end = (uint32_t)(self->next - self->text),
                      .place = place_of(self, start, self->next),
                      .operands = operands};
    return term;
}

static p2_term *make_number(parser *self, const char *start, double number) {
    p2_term *term = make(self, P2_TERM_NUMBER, start, NULL);
    if (term) {
        term->number = number;
    }
    return term;
}

static p2_term *make_text(parser *self, p2_term_kind kind, const char *start,
                          const p2_term *pieces) {
    p2_term *term = make(self, kind, start, pieces);
    size_t length = (size_t)(self->next - start);
    bool is_whole_source = length == (size_t)(self->end - self->text);
    const char *text = is_whole_source ? self->text : p2_arena_string(self->arena, start, length);
    if (!term || !text) {
        return fail_memory(self);
    }
    term->text = text;
    term->hash = p2_hash_bytes(0, text, length);
    return term;
}

static p2_term *parse_nested(parser *self, level *parse) {
    if (self->depth == P2_MAX_NESTING) {
        return fail(self, self->next, "the expression nests deeper than the limit of %d levels",
                    P2_MAX_NESTING);
    }
    self->depth++;
    p2_term *term = parse(self);
    self->depth--;
    return term;
}

static p2_term *parse_hole(parser *self) {
    const char *start = self->next++;
    if (!strchr(start, '}')) {
        return fail(self, start, "this { is never closed; write \\{ for a plain one");
    }
    const p2_term *inner = parse_nested(self, parse_conditional);
    return inner && require(self, "}", "'}'") ? make(self, P2_TERM_HOLE, start, inner) : NULL;
}

/* How many bytes of plain text come next in a name, or in a text that `closer` ends. */
static size_t plain_size(const char *text, p2_term_kind kind, char closer) {
    if (kind == P2_TERM_NAME) {
        return p2_continues_word(text) ||
               (*text == '.' && (p2_continues_word(text + 1) || text[1] == '{'));
    }
    if (*text == '\\' && text[1] != '\0' && strchr("{\\", text[1])) {
        return 2;
    }
    return *text != closer && *text != '\0' && *text != '{';
}

static p2_term *parse_pieces(parser *self, p2_term_kind kind, char closer) {
    const char *start = self->next;
    const p2_term *pieces = NULL;
    const p2_term **link = &pieces;
    for (;;) {
        const char *run = self->next;
        for (size_t size = 1; size > 0; self->next += size) {
            size = plain_size(self->next, kind, closer);
        }
        bool at_hole = *self->next == '{';
        if (self->next > run && (at_hole || pieces)) {
            p2_term *piece = make_text(self, P2_TERM_TEXT, run, NULL);
            if (!piece) {
                return NULL;
            }
            *link = piece;
            link = &piece->next;
        }
        if (!at_hole) {
            return make_text(self, kind, start, pieces);
        }
        p2_term *hole = parse_hole(self);
        if (!hole) {
            return NULL;
        }
        *link = hole;
        link = &hole->next;
    }
}

static p2_term *parse_name_argument(parser *self) {
    char quote = *skip_spaces(self);
    if (p2_starts_word(self->next)) {
        p2_term *bare = parse_pieces(self, P2_TERM_NAME, 0);
        if (bare) {
            bare->kind = P2_TERM_TEXT;
        }
        return bare;
    }
    if (quote != '"' && quote != '\'') {
        return self->next == self->end ? fail_unexpected(self, "a name")
                                       : fail(self, self->next, "expected a name in quotes");
    }
    self->next++;
    p2_term *text = parse_pieces(self, P2_TERM_TEXT, quote);
    if (text && *self->next != quote) {
        return fail_unexpected(self, "a closing quote");
    }
    self->next += text != NULL;
    return text;
}

/* After a table's name, ["x (m)"] stands for a column whose name is no identifier. */
static p2_term *parse_quoted_column(parser *self, p2_term *table) {
    const char *before = self->next;
    const char *quote = table && !table->operands && take(self, "[") ? skip_spaces(self) : "";
    if (*quote != '"' && *quote != '\'') {
        self->next = before;
        return table;
    }
    const char *end = strchr(quote + 1, *quote);
    self->next = end ? end + 1 : self->end;
    if (!require(self, "]", end ? "']'" : "a closing quote")) {
        return NULL;
    }
    p2_term *column = make(self, P2_TERM_TEXT, self->text + table->start, NULL);
    const char *name =
        p2_arena_format(self->arena, "%s.%.*s", table->text, (int)(end - quote - 1), quote + 1);
    if (!column || !name) {
        return fail_memory(self);
    }
    column->text = name;
    column->hash = p2_name_hash(name);
    return column;
}

static p2_term *parse_column_argument(parser *self) {
    const char *start = skip_spaces(self);
    if (self->next < self->end && !p2_starts_word(start) && *start != '"' && *start != '\'') {
        return fail(self, start,
                    "expected a table under 'data' or one of its columns, as in hill.x");
    }
    return parse_quoted_column(self, parse_name_argument(self));
}

/* After the name of a table or a column, when a bracket comes next. */
static p2_term *parse_index(parser *self, p2_term *name) {
    name->kind = P2_TERM_TEXT;
    p2_term *column = parse_quoted_column(self, name);
    if (!column || !require(self, "[", "an index in brackets")) {
        return NULL;
    }
    column->next = parse_nested(self, parse_conditional);
    return column->next && require(self, "]", "']'")
               ? make(self, P2_TERM_INDEX, self->text + name->start, column)
               : NULL;
}

static const p2_function *find_function(parser *self, const p2_term *name) {
    p2_suggestion suggestion = {.word = name->text};
    for (const p2_function *function = p2_functions; function->name; function++) {
        if (strcmp(function->name, name->text) == 0) {
            return function;
        }
    }
    for (const p2_function *function = p2_functions; function->name; function++) {
        p2_suggestion_offer(&suggestion, function->name);
    }
    const char *advice = p2_advice_on_function(name->text);
    fail(self, self->text, "unknown function '%s'%s", name->text,
         advice ? advice : p2_suggestion_phrase(&suggestion));
    self->error->place = name->place;
    return NULL;
}

static p2_term *fail_argument_count(parser *self, const char *start, const p2_function *function,
                                    int count) {
    const char *more = function->most == function->least + 1 ? " or 2" : " or more";
    return fail(self, start, "%s() takes %d%s argument%s, not %d", function->name, function->least,
                function->most > function->least ? more : "", function->most == 1 ? "" : "s",
                count);
}

/* After the opening parenthesis. */
static p2_term *parse_call(parser *self, const p2_term *name) {
    const p2_function *function = find_function(self, name);
    if (!function) {
        return NULL;
    }
    uint64_t draw = function->draw ? self->draw_count++ : 0;
    self->reads |= function->kind == P2_FUNCTION_TOUCHING ? P2_READS_TOUCHING : 0;
    self->reads |= function->kind == P2_FUNCTION_FORCE_X || function->kind == P2_FUNCTION_FORCE_Y
                       ? P2_READS_FORCES
                       : 0;
    const p2_term *arguments = NULL;
    const p2_term **link = &arguments;
    int count = 0;
    for (; !take(self, ")"); count++) {
        if (count > 0 && !require(self, ",", "')'")) {
            return NULL;
        }
        level *parse = count < function->name_count ? parse_name_argument : parse_conditional;
        bool is_column =
            function->column_count > 0 && count >= function->most - function->column_count;
        p2_term *argument = parse_nested(self, is_column ? parse_column_argument : parse);
        if (!argument) {
            return NULL;
        }
        *link = argument;
        link = &argument->next;
    }
    const char *start = self->text + name->start;
    if (count < function->least || count > function->most) {
        return fail_argument_count(self, start, function, count);
    }
    p2_term *call = make(self, P2_TERM_CALL, start, arguments);
    if (call) {
        call->function = (uint8_t)(function - p2_functions);
        call->hash = draw;
    }
    return call;
}

/* Its owner is not known yet, so a name is judged by what follows its last dot. */
static uint8_t reads_of(const char *name) {
    static const struct {
        const char *ending;
        uint8_t reads;
    } known[] = {{".drive", P2_READS_LOADS},
                 {".stop", P2_READS_LOADS},
                 {".spring", P2_READS_LOADS},
                 {".work", P2_READS_WORK},
                 {".lost", P2_READS_WORK}};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < P2_COUNT_OF(known); i++) {
        if (strcmp(dot, known[i].ending) == 0) {
            return known[i].reads;
        }
    }
    return 0;
}

static p2_term *parse_word(parser *self) {
    static const struct {
        const char *name;
        p2_builtin builtin;
        double number;
    } known[] = {{"t", P2_BUILTIN_TIME, 0},          {"frame", P2_BUILTIN_FRAME, 0},
                 {"count", P2_BUILTIN_COUNT, 0},     {"pi", P2_BUILTIN_NONE, P2_PI},
                 {"inf", P2_BUILTIN_NONE, INFINITY}, {"true", P2_BUILTIN_NONE, 1},
                 {"True", P2_BUILTIN_NONE, 1},       {"false", P2_BUILTIN_NONE, 0},
                 {"False", P2_BUILTIN_NONE, 0}};
    const char *start = self->next;
    p2_term *name = parse_pieces(self, P2_TERM_NAME, 0);
    if (!name) {
        return NULL;
    }
    if (p2_is_keyword(name->text, strlen(name->text))) {
        return fail(self, start, "expected a value before '%s'", name->text);
    }
    if (take(self, "(")) {
        return parse_call(self, name);
    }
    self->reads |= reads_of(name->text);
    if (*self->next == '[') {
        return parse_index(self, name);
    }
    for (size_t i = 0; i < P2_COUNT_OF(known); i++) {
        if (strcmp(known[i].name, name->text) == 0) {
            name->builtin = (uint8_t)known[i].builtin;
            return name->builtin ? name : make_number(self, start, known[i].number);
        }
    }
    return name;
}

static p2_term *parse_number(parser *self) {
    const char *start = self->next;
    double number = 0;
    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X') && p2_hex_digit(start[2]) >= 0) {
        uint64_t bits = 0;
        self->next += 2 + p2_scan_hex(start + 2, &bits);
        return p2_hex_digit(*self->next) >= 0
                   ? fail(self, start, "this number has more than 64 bits")
                   : make_number(self, start, (double)bits);
    }
    self->next += p2_scan_double(start, &number);
    if (start[0] == '0' && p2_is_digit(start[1])) {
        return fail(self, start,
                    "a number cannot have a leading zero, which some readers take for octal");
    }
    return isinf(number) ? fail(self, start, "this number is too large to be finite")
                         : make_number(self, start, number);
}

static p2_term *parse_atom(parser *self) {
    const char *start = skip_spaces(self);
    p2_term *term = NULL;
    if (p2_starts_word(start)) {
        return parse_word(self);
    }
    if (take(self, ".inf") || take(self, ".Inf") || take(self, ".INF")) {
        return make_number(self, start, INFINITY);
    }
    if (p2_is_digit(*start) || (*start == '.' && p2_is_digit(start[1]))) {
        term = parse_number(self);
    } else if (*start == '{') {
        term = parse_hole(self);
    } else if (take(self, "(")) {
        term = parse_nested(self, parse_conditional);
        term = term && require(self, ")", "')'") ? term : NULL;
    } else {
        return fail_unexpected(self, "a value");
    }
    if (!term || !take(self, "deg")) {
        return term;
    }
    p2_term *factor = make_number(self, start, P2_PI / 180);
    if (!factor) {
        return NULL;
    }
    factor->joiner = P2_OPERATOR_MULTIPLY;
    term->next = factor;
    return make(self, P2_TERM_ARITHMETIC, start, term);
}

static const token *take_any(parser *self, const token *tokens) {
    for (; tokens->text; tokens++) {
        if (take(self, tokens->text)) {
            return tokens;
        }
    }
    return NULL;
}

/* Operands joined by any of the tokens, as one flat term, so that a long sum is not a deep tree. */
static p2_term *parse_chain(parser *self, p2_term_kind kind, const token *tokens,
                            level *parse_first, level *parse_later) {
    const char *start = skip_spaces(self);
    p2_term *first = parse_first(self);
    p2_term *last = first;
    for (const token *found = NULL; last && (found = take_any(self, tokens)) != NULL;) {
        p2_term *operand = parse_later(self);
        if (!operand) {
            return NULL;
        }
        operand->joiner = (uint8_t)found->joiner;
        last->next = operand;
        last = operand;
    }
    return last == first ? first : make(self, kind, start, first);
}

static p2_term *parse_nested_unary(parser *self) {
    return parse_nested(self, parse_unary);
}

static p2_term *parse_unary(parser *self) {
    static const token tokens[] = {{"**", P2_OPERATOR_POWER}, {0}};
    const char *start = skip_spaces(self);
    if (take(self, "+")) {
        return parse_nested_unary(self);
    }
    if (take(self, "-")) {
        const p2_term *operand = parse_nested_unary(self);
        return operand ? make(self, P2_TERM_NEGATE, start, operand) : NULL;
    }
    return parse_chain(self, P2_TERM_ARITHMETIC, tokens, parse_atom, parse_nested_unary);
}

static p2_term *parse_product(parser *self) {
    static const token tokens[] = {{"*", P2_OPERATOR_MULTIPLY},
                                   {"//", P2_OPERATOR_FLOOR_DIVIDE},
                                   {"/", P2_OPERATOR_DIVIDE},
                                   {"%", P2_OPERATOR_REMAINDER},
                                   {0}};
    return parse_chain(self, P2_TERM_ARITHMETIC, tokens, parse_unary, parse_unary);
}

static p2_term *parse_sum(parser *self) {
    static const token tokens[] = {{"+", P2_OPERATOR_ADD}, {"-", P2_OPERATOR_SUBTRACT}, {0}};
    return parse_chain(self, P2_TERM_ARITHMETIC, tokens, parse_product, parse_product);
}

static p2_term *parse_negation(parser *self) {
    static const token tokens[] = {{"<=", P2_OPERATOR_AT_MOST},
                                   {"<", P2_OPERATOR_LESS},
                                   {">=", P2_OPERATOR_AT_LEAST},
                                   {">", P2_OPERATOR_GREATER},
                                   {"==", P2_OPERATOR_EQUAL},
                                   {"!=", P2_OPERATOR_UNEQUAL},
                                   {0}};
    const char *start = skip_spaces(self);
    if (take(self, "not")) {
        const p2_term *operand = parse_nested(self, parse_negation);
        return operand ? make(self, P2_TERM_NOT, start, operand) : NULL;
    }
    return parse_chain(self, P2_TERM_COMPARISON, tokens, parse_sum, parse_sum);
}

static p2_term *parse_and(parser *self) {
    static const token tokens[] = {{.text = "and"}, {0}};
    return parse_chain(self, P2_TERM_AND, tokens, parse_negation, parse_negation);
}

static p2_term *parse_or(parser *self) {
    static const token tokens[] = {{.text = "or"}, {0}};
    return parse_chain(self, P2_TERM_OR, tokens, parse_and, parse_and);
}

static p2_term *parse_conditional(parser *self) {
    const char *start = skip_spaces(self);
    p2_term *value = parse_or(self);
    if (!value || !take(self, "if")) {
        return value;
    }
    p2_term *condition = parse_or(self);
    if (!condition || !require(self, "else", "'else'")) {
        return NULL;
    }
    value->next = condition;
    condition->next = parse_nested(self, parse_conditional);
    return condition->next ? make(self, P2_TERM_CONDITIONAL, start, value) : NULL;
}

/* In `frame + 2s` the suffix seems to belong to the last term, but it would cover them all. */
static bool has_ambiguous_suffix(const parser *self, const p2_term *root) {
    const p2_term *second = root->kind == P2_TERM_ARITHMETIC ? root->operands->next : NULL;
    bool is_sum =
        second && (second->joiner == P2_OPERATOR_ADD || second->joiner == P2_OPERATOR_SUBTRACT);
    bool in_parentheses = strchr(self->text + root->end, ')') != NULL;
    return (is_sum || root->kind == P2_TERM_CONDITIONAL) && !in_parentheses;
}

static bool compile(const p2_expression_source *source, bool is_template, p2_arena *arena,
                    p2_expression *expression, p2_expression_error *error) {
    size_t size = strlen(source->text);
    size_t length = count_characters(source->text, source->text + size);
    error->place = source->place;
    error->out_of_memory = false;
    if (length > P2_MAX_EXPRESSION_LENGTH && (!is_template || strchr(source->text, '{'))) {
        return p2_fail(&error->cause, "the expression is longer than the limit of %d characters",
                       P2_MAX_EXPRESSION_LENGTH);
    }
    const char *text = p2_arena_string(arena, source->text, size);
    if (!text) {
        error->out_of_memory = true;
        return p2_fail_memory(&error->cause);
    }
    parser self = {.source = source,
                   .text = text,
                   .next = text,
                   .end = text + size,
                   .columns_known = source->place.length == length + (source->quoted ? 2 : 0),
                   .arena = arena,
                   .error = error};
    const p2_term *root =
        is_template ? parse_pieces(&self, P2_TERM_TEXT, '\0') : parse_conditional(&self);
    bool in_seconds = root && source->is_time && take(&self, "s");
    if (root && skip_spaces(&self) != self.end) {
        root = fail_unexpected(&self, "");
    } else if (in_seconds && has_ambiguous_suffix(&self, root)) {
        root = fail(&self, self.next - 1,
                    "frames and seconds cannot be mixed; the suffix s covers the whole time, so "
                    "write it as in (t + 1.5)s");
    }
    *expression = (p2_expression){.root = root,
                                  .text = text,
                                  .has_draws = self.draw_count > 0,
                                  .reads = self.reads,
                                  .in_seconds = in_seconds};
    return root != NULL;
}

bool p2_expression_compile(const p2_expression_source *source, p2_arena *arena,
                           p2_expression *expression, p2_expression_error *error) {
    return compile(source, false, arena, expression, error);
}

bool p2_template_compile(const p2_expression_source *source, p2_arena *arena,
                         p2_expression *expression, p2_expression_error *error) {
    return compile(source, true, arena, expression, error);
}
