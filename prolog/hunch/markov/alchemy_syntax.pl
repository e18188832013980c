:- module(hunch_markov_alchemy_syntax,
          [ file_text/2,                % +File, -Text
            mln_statements/2,           % +File, -Statements
            name_term/2,                % +Name, -Term
            formula_text/2,             % +Formula, -Text
            atom_text/2                 % +Atom, -Text
          ]).

/** <module> The syntax of Alchemy's .mln files

A statement is `(File:Line)-What`, where What is one of:

  - type(Name, Constants)
  - function(Name, ArgumentTypes, ValueType)
  - signature(Star, Name, Arguments), which may turn out to be a formula; an exclusive argument is one(Type)
  - formula(Weight, Formula), where Weight is `hard`, `none`, soft(Number) or fixed(Number)

A formula is atom(Name, Terms), star(Atom), compare(Operator, Term, Term), not/1, and/2, or/2, implies/2, iff/2,
exists(Names, Formula) or forall(Names, Formula). A term is var(Name), plus(Name), const(Constant),
apply(Function, Terms) or arithmetic(Operator, Term, Term).
*/

:- set_prolog_flag(optimise, true).

:- use_module(messages, [raise/2]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [append/3, last/2, numlist/3]).
:- autoload(library(zlib), [zopen/3]).

%!  file_text(+File, -Text:string) is det.
%
%   File is UTF-8, or what its byte order mark says. It is gzipped if its name says so.

file_text(File, Text) :-
    setup_call_cleanup(open_text(File, In), read_string(In, _, Marked), close(In, [force(true)])),
    (   catch(damaged_line(Marked, Line), error(representation_error(code_point), _), Line = 1)
    ->  raise(hunch_error('The file is not UTF-8 text; save it as UTF-8'), File:Line)
    ;   string_code(1, Marked, 0xFEFF)
    ->  sub_string(Marked, 1, _, 0, Text)
    ;   Text = Marked
    ).

% Prolog reads most other bytes as one and the same character, so names would merge. The rest become numbers that are no
% characters, which copying the text brings out.
damaged_line(Text, Line) :-
    sub_string(Text, 0, _, 0, Copy),
    sub_string(Copy, Before, _, _, "\uFFFD"),
    sub_string(Copy, 0, Before, _, Start),
    split_string(Start, "\n", "", Lines),
    length(Lines, Line).

open_text(File, In) :-
    (   file_name_extension(_, gz, File)
    ->  open(File, read, Raw, [type(binary)]),
        zopen(Raw, In, []),
        set_stream(In, encoding(utf8))
    ;   open(File, read, In, [encoding(utf8), bom(true)])
    ).

%!  mln_statements(+File, -Statements:list(pair)) is det.

mln_statements(File, Statements) :-
    file_text(File, Text),
    string_codes(Text, Codes),
    tokens(Codes, File, 1, Tokens),
    statements(Tokens, File, 1, Statements).

% Tokens are name(Atom), number(Number), line(Number) for a line break, and atoms for symbols.
tokens([], _, _, []).
tokens([Code|Codes], File, Line, Tokens) :-
    (   ( Code =:= 0'\n ; Code =:= 0'\r, Codes \= [0'\n|_] )
    ->  Next is Line + 1,
        Tokens = [line(Next)|Later],
        tokens(Codes, File, Next, Later)
    ;   Code =< 0'\s
    ->  tokens(Codes, File, Line, Tokens)
    ;   token(Code, Token, Codes, Rest)
    ->  (   Token = layout(Breaks)
        ->  append(Breaks, Rest, Remaining),
            Tokens = Later
        ;   Tokens = [Token|Later],
            Remaining = Rest
        ),
        tokens(Remaining, File, Line, Later)
    ;   format(atom(Message), 'Syntax error at "~c"', [Code]),
        raise(hunch_error(Message), File:Line)
    ).

token(Code, Token) -->
    (   { is_digit_code(Code) ; Code =:= 0'. },
        unsigned(Code, Token),
        \+ ( [Next], { is_name_code(Next), Next =\= 0'- } )
    ->  []
    ;   { is_name_code(Code), Code =\= 0'- }
    ->  name_codes(Codes),
        { atom_codes(Name, [Code|Codes]), Token = name(Name) }
    ;   { Code =:= 0'" }
    ->  until(0'", Codes), "\"",
        { format(atom(Name), '"~s"', [Codes]), Token = name(Name) }
    ;   { Code =:= 0'/ }, "/"
    ->  until(0'\n, _),
        { Token = layout([]) }
    ;   { Code =:= 0'/ }, "*"
    ->  comment(Breaks),
        { Token = layout(Breaks) }
    ;   symbol(Code, Token)
    ->  []
    ).

symbol(0'<, <=>) --> "=>".
symbol(0'<, <=) --> "=".
symbol(0'=, =>) --> ">".
symbol(0'>, >=) --> "=".
symbol(0'!, '!=') --> "=".
symbol(0'., '...') --> "..".
symbol(Code, Symbol) --> { char_code(Symbol, Code), sub_atom('(),!^+-*/%=<>.{}@', _, 1, _, Symbol) }.

is_digit_code(Code) :-
    Code >= 0'0, Code =< 0'9.

is_name_code(Code) :-
    (   Code >= 0'a
    ->  ( Code =< 0'z -> true ; Code > 127 )
    ;   Code >= 0'A
    ->  ( Code =< 0'Z -> true ; Code =:= 0'_ )
    ;   ( is_digit_code(Code) ; Code =:= 0'- ; Code =:= 0'\' )
    ->  true
    ).

name_codes([Code|Codes]) --> [Code], { is_name_code(Code) }, !, name_codes(Codes).
name_codes([]) --> [].

until(End, [Code|Codes]) --> [Code], { Code =\= End, Code =\= 0'\n, Code =\= 0'\r }, !, until(End, Codes).
until(_, []) --> [].

comment([]) --> "*/", !.
comment([0'\n|Breaks]) --> ( "\r\n" ; "\n" ; "\r" ), !, comment(Breaks).
comment(Breaks) --> [_], comment(Breaks).

% A constant such as 007 stays the text that it is.
unsigned(First, Token) -->
    (   { First =:= 0'. }
    ->  { Whole = `0` }, digits([Digit|Fraction])
    ;   digits(More), { Whole = [First|More] },
        ( ".", digits([Digit|Fraction]) -> [] ; [] )
    ),
    (   ( "e" ; "E" ), ( "-", { Sign = `-` } ; "+", { Sign = `+` } ; { Sign = `+` } ), digits([Power|Powers])
    ->  []
    ;   []
    ),
    {   var(Digit), var(Power)
    ->  ( Whole = [0'0, _|_] -> atom_codes(Name, Whole), Token = name(Name) ; number_codes(Number, Whole),
          Token = number(Number) )
    ;   ( var(Digit) -> Decimals = `0` ; Decimals = [Digit|Fraction] ),
        ( var(Power) -> Exponent = `0` ; append(Sign, [Power|Powers], Exponent) ),
        format(codes(Codes), '~s.~se~s', [Whole, Decimals, Exponent]),
        catch(number_codes(Number, Codes), error(syntax_error(_), _), Number is inf),
        Token = number(Number)
    }.

digits(Codes) --> ( [Code], { is_digit_code(Code) } -> digits(More), { Codes = [Code|More] } ; { Codes = [] } ).

statements([], _, _, []).
statements([Token|Tokens], File, Line, Statements) :-
    (   Token = line(Next)
    ->  statements(Tokens, File, Next, Statements)
    ;   logical_line([Token|Tokens], none, 0, Own, Rest),
        (   statement(What, Own, [])
        ->  Statements = [(File:Line)-What|Later]
        ;   Own = [number(_)|_], last(Own, '.')
        ->  raise(hunch_error('A formula has a weight or a full stop, but not both'), File:Line)
        ;   raise(hunch_error('Syntax error: expected a declaration or a formula'), File:Line)
        ),
        statements(Rest, File, Line, Later)
    ).

% A statement ends with its line, unless a bracket is open or a connective is next to the break.
logical_line([], _, _, [], []).
logical_line([Token|Tokens], Last, Depth, Own, Rest) :-
    (   Token = line(_)
    ->  (   ( Depth > 0 ; continues(Last) ; Tokens = [Next|_], continues(Next) )
        ->  logical_line(Tokens, Last, Depth, Own, Rest)
        ;   Own-Rest = []-[Token|Tokens]
        )
    ;   ( memberchk(Token-Change, ['('-1, '{'-1, ')'-(-1), '}'-(-1)]) -> Deeper is Depth + Change ; Deeper = Depth ),
        Own = [Token|More],
        logical_line(Tokens, Token, Deeper, More, Rest)
    ).

continues(Token) :-
    memberchk(Token, [^, name(v), =>, <=>, =, ',']).

statement(type(Name, Constants)) --> [name(Name), =, '{'], !, members(Constants), ['}'].
statement(function(Name, Types, Type)) --> [name(Type), name(Name), '('], { \+ quantifier(Type, _), Name \== v }, !,
    separated(argument, Types), [')'].
statement(signature(Star, Name, Arguments)) -->
    ( [*] -> { Star = true } ; { Star = false } ),
    [name(Name)],
    ( ['('] -> separated(argument, Arguments), [')'] ; { Arguments = [] } ),
    \+ [_].
statement(formula(fixed(Weight), Formula)) --> [@], !, signed(Weight), formula(Formula).
statement(formula(soft(Weight), Formula)) --> signed(Weight), formula(Formula), \+ [_].
statement(formula(Weight, Formula)) --> formula(Formula), ( ['.'] -> { Weight = hard } ; { Weight = none } ).

signed(Number) --> [-, number(Size)], !, { Number is -Size }.
signed(Number) --> ( [+] -> [] ; [] ), [number(Number)].

argument(Argument) --> [name(Type)], ( [!] -> { Argument = one(Type) } ; { Argument = Type } ).

members(Numbers) --> signed(Low), [',', '...', ','], !, signed(High),
    { integer(Low), integer(High), High - Low < 10_000_000, numlist(Low, High, Numbers) }.
members(Constants) --> separated(member_constant, Constants).

member_constant(Constant) --> ( [name(Constant)] -> [] ; signed(Constant), { integer(Constant) } ).

separated(Item, [First|Rest]) -->
    call(Item, First), !, ( [','] -> separated(Item, Rest), { Rest \== [] } ; { Rest = [] } ).
separated(_, []) --> [].

formula(Formula) --> infix([[(<=>)-iff], [(=>)-implies], [name(v)-or], [(^)-and, (',')-and]], Formula).

infix([], Formula) --> unary(Formula).
infix([Operators|Tighter], Formula) -->
    infix(Tighter, Left),
    (   [Token], { memberchk(Token-Name, Operators) }
    ->  infix([Operators|Tighter], Right), { Formula =.. [Name, Left, Right] }
    ;   { Formula = Left }
    ).

unary(not(Formula)) --> [!], !, unary(Formula).
unary(star(Formula)) --> [*], !, unary(Formula).
unary(Formula) --> [name(Word)], { quantifier(Word, Kind) }, separated(variable_name, [Name|Names]), !,
    formula(Inner), { Formula =.. [Kind, [Name|Names], Inner] }.
unary(Formula) -->
    term(Left),
    (   [Operator], { memberchk(Operator, [=, '!=', <, <=, >, >=]) }
    ->  term(Right),
        { Operator == '!=' -> Formula = not(compare(=, Left, Right)) ; Formula = compare(Operator, Left, Right) }
    ;   { Left = apply(Name, Terms) ; ( Left = var(Name) ; Left = const(Name), atom(Name) ), Terms = [] }
    ->  { Formula = atom(Name, Terms) }
    ),
    !.
unary(Formula) --> ['('], formula(Formula), [')'].

quantifier('EXIST', exists).
quantifier('Exist', exists).
quantifier(exist, exists).
quantifier('FORALL', forall).
quantifier('Forall', forall).
quantifier(forall, forall).

variable_name(Name) --> [name(Name)].

term(Term) --> product(Left), operations([+, -], product, Left, Term).
product(Term) --> factor(Left), operations([*, /, '%'], factor, Left, Term).

operations(Operators, Operand, Left, Term) -->
    (   [Operator], { memberchk(Operator, Operators) }
    ->  call(Operand, Right), operations(Operators, Operand, arithmetic(Operator, Left, Right), Term)
    ;   { Term = Left }
    ).

factor(apply(Name, Terms)) --> [name(Name), '('], !, separated(term, Terms), [')'].
factor(Term) --> [name(Name)], !, { name_term(Name, Term) }.
factor(plus(Name)) --> [+, name(Name)], !, { name_term(Name, var(_)) }.
factor(Term) --> ['('], !, term(Term), [')'].
factor(const(Number)) --> signed(Number), { integer(Number) }.

%!  name_term(+Name:atom, -Term) is det.

name_term(Name, Term) :-
    string_code(1, Name, First),
    ( First >= 0'a, First =< 0'z -> Term = var(Name) ; Term = const(Name) ).

%!  formula_text(+Formula, -Text:atom) is det.
%
%   Also of a term. It reads back as the same formula.

formula_text(Formula, Text) :-
    text(Formula, Parts, []),
    atomic_list_concat(Parts, Text).

text(v(Term, _)) --> text(Term).
text(var(Name)) --> [Name].
text(const(Constant)) --> [Constant].
text(atom(Name, Terms)) --> text(apply(Name, Terms)).
text(apply(Name, Terms)) -->
    { maplist(formula_text, Terms, Texts), Atom =.. [Name|Texts], atom_text(Atom, Text) },
    [Text].
text(arithmetic(Operator, A, B)) --> ['('], text(A), [' ', Operator, ' '], text(B), [')'].
text(compare(Operator, A, B)) --> text(arithmetic(Operator, A, B)).
text(not(A)) --> [!], operand(A).
text(or(A, B)) --> operand(A), [' v '], ( { B = or(_, _) } -> text(B) ; operand(B) ).
text(and(A, B)) --> operand(A), [' ^ '], operand(B).
text(implies(A, B)) --> operand(A), [' => '], operand(B).
text(iff(A, B)) --> operand(A), [' <=> '], operand(B).
text(exists(Variables, A)) --> quantified_text('EXIST ', Variables, A).
text(forall(Variables, A)) --> quantified_text('FORALL ', Variables, A).

quantified_text(Word, Variables, Formula) -->
    { maplist(formula_text, Variables, Names), atomic_list_concat(Names, ',', List) },
    [Word, List, ' '],
    text(Formula).

operand(Formula) -->
    (   { Formula = atom(_, _) ; Formula = not(_) ; Formula = compare(_, _, _) }
    ->  text(Formula)
    ;   ['('], text(Formula), [')']
    ).

%!  atom_text(+Atom, -Text:atom) is det.

atom_text(Atom, Text) :-
    (   Atom =.. [Name, First|Rest]
    ->  atomic_list_concat([First|Rest], ',', Arguments),
        atomic_list_concat([Name, '(', Arguments, ')'], Text)
    ;   Text = Atom
    ).
