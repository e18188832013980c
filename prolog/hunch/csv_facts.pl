:- module(hunch_csv_facts,
          [ add_csv_facts/3             % :Template, +File, +Options
          ]).

/** <module> The rows of a CSV file as facts

A cell is only ever a number or an atom. It is never read as a Prolog term.
*/

:- use_module(core).
:- use_module(data_files).
:- autoload(neural, [dataset_file/4, dataset_rows_named/4]).
:- autoload(library(apply), [foldl/5, maplist/3, maplist/4, partition/4]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(lists), [member/2, nth1/3]).

%!  add_csv_facts(+Template, +File, +Options:list) is det.
%
%   While a file loads, the facts belong to it, so that loading it again replaces them. An error adds none.

add_csv_facts(Module:Template, File, Options) :-
    must_be(compound, Template),
    must_be(ground, Template),
    must_be(list, Options),
    Template =.. [Name|Arguments],
    phrase(foldl(argument, Arguments, Values), Cells),
    Fact =.. [Name|Values],
    maplist(cell_parts, Cells, Columns, Types),
    table_description(File, Columns, Options, Description),
    arg(1, Description, Path),
    setup_call_cleanup(csv_open(Description, Table, Count),
                       findall(Line-Contents, table_row(Table, Count, Types, Line, Contents), Rows),
                       release(Table)),
    forall(( nth1(Position, Cells, cell(Column, Type, _, _)), memberchk(Type, [plain, optional]) ),
           check_one_kind(Rows, Position, Path, Column)),
    findall(Fact, ( member(Line-Contents, Rows), maplist(fill_cell(Path:Line), Cells, Contents) ), Facts),
    (   source_location(_, _), prolog_load_context(module, Module)
    ->  discontiguous_facts(Module, Fact),
        compile_aux_clauses(Facts)
    ;   forall(member(Clause, Facts), assertz(Module:Clause))
    ).

discontiguous_facts(Module, Fact) :-
    functor(Fact, Name, Arity),
    discontiguous(Module:Name/Arity).

% Lists `cell(Column, Type, Use, Value)` for each column that the template reads.
argument(List, Values) -->
    { is_list(List) },
    !,
    foldl(argument, List, Values).
argument(Column, Value) -->
    { atomic(Column) },
    !,
    [ cell(Column, plain, plain, Value) ].
argument(Term, Value) -->
    { Term =.. [Name, Column], atomic(Column) },
    !,
    (   { memberchk(Name, [text, number, any, optional]) }
    ->  [ cell(Column, Name, plain, Value) ]
    ;   { dataset_use(Name, Type, Use) },
        [ cell(Column, Type, Use, Value) ]
    ).
argument(Term, _) -->
    { domain_error(column, Term) }.

dataset_use(Name, Type, Use) :-
    current_program(Program),
    (   dataset_size(Program, Name, Size)
    ->  ( dataset_file(Program, Name, 0, _) -> Type-Use = text-file(Program, Name) ; Type-Use = number-row(Name, Size) )
    ;   existence_error(dataset, Name)
    ).

cell_parts(cell(Column, Type, _, _), Column, Type).

table_row(Table, Count, Types, Line, Contents) :-
    Last is Count - 1,
    between(0, Last, Row),
    csv_row(Table, Row, Types, Line, Contents).

% Among numbers, n/a or #DIV/0! is a mistake and no label. Digits that were kept as text, such as 007, suit both kinds.
check_one_kind(Rows, Position, Path, Column) :-
    findall(Value-Line,
            ( member(Line-Contents, Rows), nth1(Position, Contents, Value), nonvar(Value), \+ is_digits(Value) ),
            Values),
    partition(is_number_at, Values, Numbers, Texts),
    (   Numbers = [Number-NumberLine|_],
        Texts = [Text-TextLine|_]
    ->  refuse((Path:TextLine)-Column,
               '"~w" is no number, and line ~d has ~w; if that is meant, write text(~q) or any(~q)',
               [Text, NumberLine, Number, Column, Column])
    ;   true
    ).

is_number_at(Value-_) :-
    number(Value).

is_digits(Value) :-
    atom(Value),
    forall(sub_atom(Value, _, 1, _, Character), char_type(Character, digit(_))).

fill_cell(Place, cell(Column, _, Use, Value), Content) :-
    cell_value(Use, Content, Place-Column, Value).

cell_value(plain, Value, _, Value).
cell_value(row(Name, Size), Index, Place, Row) :-
    (   integer(Index), Index >= 0, Index < Size
    ->  Row =.. [Name, Index]
    ;   Last is Size - 1,
        refuse(Place, '~w is out of range: data set ~q has the rows 0 to ~d', [Index, Name, Last])
    ).
cell_value(file(Program, Name), File, Place, Row) :-
    dataset_rows_named(Program, Name, File, Indices),
    (   Indices = [Index]
    ->  Row =.. [Name, Index]
    ;   Indices = [First, Second|_]
    ->  maplist(dataset_file(Program, Name), [First, Second], [One, Other]),
        refuse(Place, '~w may be ~w or ~w in data set ~q', [File, One, Other, Name])
    ;   refuse(Place, 'data set ~q has no picture ~w', [Name, File])
    ).

refuse((Path:Line)-Column, Format, Arguments) :-
    format(atom(Message), '~w:~d: column ~w: ~@', [Path, Line, Column, format(Format, Arguments)]),
    throw(error(hunch_error(Message), _)).
