:- module(hunch_rule_builders,
          [ attribute_rules/3,          % +Table, +File, +Options
            relationship_rules/4,       % ?Triple, :Goal, +File, +Options
            read_names/2,               % +File, -Names
            concept_name/3              % +Text, +Arity, -Name
          ]).

/** <module> Writing rules over concepts from tables and annotations

Each builder writes a file of readable rules, to consult or to edit. The file is replaced atomically.
*/

:- use_module(core, [replace_file/2]).
:- use_module(markov/formula, [op(_, _, _)]).
:- use_module(messages).
:- autoload(library(apply), [exclude/3, foldl/5, maplist/2, maplist/3, maplist/4]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [append/2, append/3, clumped/2, list_to_set/2, member/2, nth1/3, sum_list/2]).
:- autoload(library(option), [option/2, option/3]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_values/2]).
:- autoload(library(readutil), [read_file_to_string/3]).

:- meta_predicate relationship_rules(?, 0, +, +).

%!  attribute_rules(+Table, +File, +Options:list) is det.
%
%   Writes one rule for each class, such as `catlike(X), \+ striped(X) ==> leopard(X)`. Table is
%   table(Classes, Attributes, Rows), or files(Classes, Attributes, Matrix) as Animals with Attributes has them. A
%   negative number in a row means that nothing is known.
%
%     - network(Name)
%       Also declares the attributes as the concepts of this network.
%     - weight(Initial)
%       Of each rule. The default is half the number of attributes.
%     - threshold(Number), threshold(Low-High)
%       A class has an attribute if its number is above this, and else lacks it. The default is the mean of the table.
%       With two, the rule says nothing of those in between.
%     - negations(false)
%       Leaves out the attributes that a class lacks.

attribute_rules(Table, File, Options) :-
    must_be(list, Options),
    table(Table, ClassTexts, AttributeTexts, Rows),
    distinct_names(1, [ClassTexts, AttributeTexts], [Classes, Attributes]),
    append(Rows, Cells),
    exclude(>(0), Cells, Known),
    sum_list(Known, Sum),
    length(Known, Count),
    length(Attributes, Width),
    Mean is Sum / max(1, Count),
    option(threshold(Given), Options, Mean),
    ( Given = Low-High -> true ; Low-High = Given-Given ),
    maplist(must_be(number), [Low, High]),
    ( option(weight(Weight), Options) -> must_be(number, Weight) ; Weight is Width / 2.0 ),
    option(negations(Negations), Options, true),
    must_be(boolean, Negations),
    write_rules(File, ( forall(option(network(Network), Options), write_concepts(Network, Attributes, 1)),
                        maplist(write_class(Attributes, Low-High, Negations, Weight), Classes, Rows)
                      )).

table(Table, Classes, Attributes, Rows) :-
    (   Table = table(Classes, Attributes, Rows)
    ->  maplist(must_be(list), [Classes, Attributes]),
        must_be(list(list(number)), Rows),
        findall((rows:0)-Row, member(Row, Rows), Placed),
        Sources = sources('The table', 'its list of classes', 'its list of attributes')
    ;   Table = files(ClassFile, AttributeFile, Matrix)
    ->  read_names(ClassFile, Classes),
        read_names(AttributeFile, Attributes),
        findall((Matrix:Line)-Row, ( line_fields(Matrix, Line, Fields), maplist(cell(Matrix:Line), Fields, Row) ), Placed),
        pairs_values(Placed, Rows),
        Sources = sources(Matrix, ClassFile, AttributeFile)
    ;   domain_error(attribute_table, Table)
    ),
    require_shape(Sources, Classes, Attributes, Placed).

require_shape(sources(Matrix, ClassFile, AttributeFile), Classes, Attributes, Placed) :-
    maplist(length, [Classes, Attributes, Placed], [Height, Width, Found]),
    (   Found =\= Height
    ->  throw(error(rule_table(rows(Matrix, Found, ClassFile, Height)), _))
    ;   nth1(Number, Placed, Where-Row),
        length(Row, Cells),
        Cells =\= Width
    ->  nth1(Number, Classes, Class),
        raise_at(rule_table(cells(Class, Cells, AttributeFile, Width)), Where)
    ;   true
    ).

% Blanks, tabs and semicolons part the fields of a line, and so do commas if nothing else does.
line_fields(File, Number, Fields) :-
    file_line(File, Number, Line),
    split_string(Line, " \t;", "", Parts),
    exclude(==(""), Parts, Found),
    ( Found = [Only] -> split_string(Only, ",", "", Fields) ; Fields = Found ).

file_line(File, Number, Line) :-
    read_file_to_string(File, Text, [encoding(utf8)]),
    ( sub_string(Text, _, _, _, "\n") -> End = "\n" ; End = "\r" ),
    split_string(Text, End, " \t\r", Lines),
    nth1(Number, Lines, Line),
    \+ split_string(Line, "", " \t,;", [""]).

cell(Where, Field, Number) :-
    split_string(Field, ",", "", Parts0),
    exclude(==(""), Parts0, Parts),
    atomic_list_concat(Parts, '.', Plain),
    ( atom_number(Plain, Number) -> true ; raise_at(rule_table(number(Field)), Where) ).

%!  read_names(+File, -Names:list(atom)) is det.
%
%   One name for each line that is not blank, without the line's number if it begins with one.

read_names(File, Names) :-
    findall(Line, file_line(File, _, Line), Lines),
    foldl(unnumbered, Lines, Names, 1, _).

unnumbered(Line, Name, Number, Next) :-
    Next is Number + 1,
    (   number_string(Number, Digits),
        string_concat(Digits, Rest, Line),
        split_string(Rest, "", " \t,;", [Text]),
        Text \== Rest
    ->  atom_string(Name, Text)
    ;   atom_string(Name, Line)
    ).

%!  concept_name(+Text, +Arity:integer, -Name:atom) is det.
%
%   Name is Text in lower case, with an underscore for each run of other characters than letters and digits. One more
%   ends a name that Prolog or hunch has taken, so `ground` becomes `ground_`.

concept_name(Text, Arity, Name) :-
    downcase_atom(Text, Lower),
    atom_chars(Lower, Chars),
    maplist(word_char, Chars, Spaced),
    atomic_list_concat(Spaced, Joined),
    split_string(Joined, " ", "", Parts),
    exclude(==(""), Parts, Words),
    atomic_list_concat(Words, '_', Plain),
    (   ( current_predicate(system:Plain/Arity) ; module_property(hunch, exports(Own)), memberchk(Plain/Arity, Own) )
    ->  atom_concat(Plain, '_', Name)
    ;   Name = Plain
    ).

word_char(Char, Kept) :-
    ( char_type(Char, alnum) -> Kept = Char ; Kept = ' ' ).

distinct_names(Arity, TextLists, NameLists) :-
    maplist(maplist(named(Arity)), TextLists, PairLists),
    append(PairLists, Pairs),
    keysort(Pairs, Sorted),
    (   append(_, [Name-One, Name-Other|_], Sorted)
    ->  throw(error(rule_table(namesakes(One, Other, Name/Arity)), _))
    ;   maplist(pairs_keys, PairLists, NameLists)
    ).

named(Arity, Text, Name-Text) :-
    concept_name(Text, Arity, Name).

write_class(Attributes, Threshold, Negations, Weight, Class, Row) :-
    maplist(condition(Threshold), Attributes, Row, Conditions),
    findall(Text, ( member(Kind, [has, lacks]), ( Kind == has ; Negations == true ), member(Kind-Text, Conditions) ), All),
    list_to_set(All, Texts),
    ( Texts == [] -> throw(error(rule_table(featureless(Class)), _)) ; true ),
    format('weight(t(~q)) ::~n    ', [Weight]),
    write_list(Texts, ','),
    format('~n    ==> ~q(X).~n~n', [Class]).

condition(Low-High, Attribute, Number, Kind-Text) :-
    (   ( Number < 0 ; Number > Low, Number =< High )
    ->  Kind = unknown
    ;   Number > High
    ->  Kind = has,
        format(string(Text), '~q(X)', [Attribute])
    ;   Kind = lacks,
        format(string(Text), '\\+ ~q(X)', [Attribute])
    ).

%!  relationship_rules(?Triple, :Goal, +File, +Options:list) is det.
%
%   Each solution of Goal binds Triple to the names `Subject-Predicate-Object` of one annotation. Writes a rule for each
%   subject and predicate, such as `laptop(X), next_to(X, Y) ==> keyboard(Y) ; mouse(Y)`, with the commonest object
%   first.
%
%     - weight(Initial)
%       Of each rule. The default is 1.0.
%     - least(Count)
%       Leaves out rules with fewer annotations. The default is 1.
%     - subjects(true)
%       Adds a rule for each subject that lists its predicates. Otherwise nothing speaks against the rest.

relationship_rules(Triple, Goal, File, Options) :-
    must_be(list, Options),
    option(weight(Weight), Options, 1.0),
    option(least(Least), Options, 1),
    must_be(number, Weight),
    must_be(positive_integer, Least),
    findall(Triple, Goal, Given),
    ( Given == [] -> throw(error(no_examples(Goal), _)) ; must_be(ground, Given) ),
    msort(Given, Sorted),
    clumped(Sorted, Counted),
    maplist(named_triple, Counted, Triples),
    findall([S/'X']-(P/'X, Y'-Count), ( option(subjects(true), Options), member(S-P-_-Count, Triples) ), OfSubjects),
    findall([S/'X', P/'X, Y']-(O/'Y'-Count), member(S-P-O-Count, Triples), OfPairs),
    append(OfSubjects, OfPairs, Unsorted),
    msort(Unsorted, Pairs),
    group_pairs_by_key(Pairs, Groups),
    write_rules(File, maplist(write_alternatives(Weight, Least), Groups)).

named_triple(Triple-Count, S-P-O-Count) :-
    ( Triple = Subject-Predicate-Object -> true ; domain_error('Subject-Predicate-Object', Triple) ),
    maplist(concept_name, [Subject, Predicate, Object], [1, 2, 1], [S, P, O]).

write_alternatives(Weight, Least, Conditions-Counted) :-
    group_pairs_by_key(Counted, ByAtom),
    findall(Total-Atom, ( member(Atom-Counts, ByAtom), sum_list(Counts, Total) ), Totals),
    sort(1, @>=, Totals, Ranked),
    pairs_keys(Ranked, Numbers),
    sum_list(Numbers, All),
    (   All >= Least
    ->  pairs_values(Ranked, Conclusions),
        maplist(maplist(atom_text), [Conditions, Conclusions], [Before, After]),
        format('weight(t(~q)) :: ', [Weight]),
        write_list(Before, ','),
        write(' ==> '),
        write_list(After, ' ;'),
        format('.~n')
    ;   true
    ).

atom_text(Name/Arguments, Text) :-
    format(string(Text), '~q(~w)', [Name, Arguments]).

write_concepts(Network, Names, Arity) :-
    must_be(atom, Network),
    findall(Text, ( member(Name, Names), format(string(Text), '~q', [Name/Arity]) ), Texts),
    format(':- concepts(~q, [~n    ', [Network]),
    write_list(Texts, ','),
    format(']).~n~n').

write_list([Text|Texts], Separator) :-
    write(Text),
    forall(member(Next, Texts),
           (   write(Separator),
               line_position(current_output, Column),
               string_length(Next, Length),
               ( Column + Length > 116 -> format('~n    ~s', [Next]) ; format(' ~s', [Next]) )
           )).

:- meta_predicate write_rules(+, 0).

write_rules(File, Write) :-
    absolute_file_name(File, Path),
    with_output_to(string(Text), ( format(':- encoding(utf8).~n:- use_module(library(hunch)).~n~n'), Write )),
    replace_file(Path, Text).

:- multifile prolog:error_message//1.

prolog:error_message(rule_table(Problem)) --> problem(Problem).

problem(rows(Matrix, Found, Source, Expected)) -->
    [ '~w has ~D rows, but ~w names ~D classes'-[Matrix, Found, Source, Expected] ].
problem(cells(Class, Found, Source, Expected)) -->
    [ 'The row of ~w has ~D numbers, but ~w names ~D attributes'-[Class, Found, Source, Expected] ].
problem(number(Field)) -->
    [ '~q is not a number. The matrix has only numbers, without names or a title.'-[Field] ].
problem(namesakes(One, Other, Indicator)) -->
    [ '~q and ~q would both be the predicate ~q'-[One, Other, Indicator] ].
problem(featureless(Class)) -->
    [ 'The table gives ~w no attribute, so its rule would have no condition'-[Class] ].
