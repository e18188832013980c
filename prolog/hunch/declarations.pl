:- module(hunch_declarations,
          [ dataset/2,                  % +Name, :Source
            dataset/3,                  % +Name, :Source, +Options
            dataset_size/2,             % +Name, -Rows
            csv_facts/2,                % :Template, +File
            csv_facts/3,                % :Template, +File, +Options
            row_file/2,                 % ?Row, ?File
            row_folder/2,               % ?Row, ?Label
            network/2,                  % +Name, :Architecture
            network/3,                  % +Name, :Architecture, +Options
            value/2,                    % +Row, -Value
            program_network/2,          % ?Name, ?Architecture
            given_by_host/2,            % +Kind, +Name
            adopt_declarations/1,       % +Module
            forget_program/1            % +Program
          ]).

/** <module> Data sets and networks

A declaration belongs to the current program. What a C++ host has supplied takes the place of a declaration of that
name.
*/

:- use_module(core).
:- use_module(question, [declarations_changed/0]).
:- autoload(csv_facts, [add_csv_facts/3]).
:- autoload(datasets, [checked_dataset/5, picture_file/4, read_dataset/4]).
:- autoload(networks, [add_network/3, checked_network/4]).
:- autoload(library(error), [existence_error/2, must_be/2]).

:- meta_predicate
    csv_facts(:, +),
    csv_facts(:, +, +),
    dataset(+, :),
    dataset(+, :, +),
    network(+, :),
    network(+, :, +).

:- dynamic
    present/4,                          % Program, Kind, Name, What: the text of the declaration, or `host`
    settings/3,                         % Program, Dataset, its options as `Name-Numbers`
    declaration/4.                      % Module, Kind, Name, Goal

%!  dataset(+Name:atom, :Source) is det.
%!  dataset(+Name:atom, :Source, +Options:list) is det.
%
%   Makes `Name(0)`, `Name(1)`, ... the rows of Source, which is images(Folder), images(Files), npy(File), csv(File),
%   csv(File, Columns), idx(File), scans(Files, Height, Width), rows(Row, Goal) or `host`. A relative file starts from
%   the file being loaded. Options resize, normalise and augment the rows, and do so also to a tensor that the host
%   gives in their place.

dataset(Name, Source) :-
    dataset(Name, Source, []).

dataset(Name, Module:Given, Options) :-
    must_be(atom, Name),
    current_program(Program),
    checked_dataset(settings(Program), Module:Given, Options, Source, Settings),
    declare(Module, dataset, Name, make_dataset(Name, Source, Settings)),
    remember_settings(Program, Name, Settings),
    (   present(Program, dataset, Name, host)
    ->  prepare_host_dataset(Program, Name),
        declarations_changed
    ;   true
    ).

make_dataset(Name, Source, Settings, Program) :-
    remember_settings(Program, Name, Settings),
    (   Source == host
    ->  true
    ;   read_dataset(Program, Name, Source, Settings),
        mark(Program, dataset, Name, declared)
    ).

remember_settings(Program, Name, Settings) :-
    retractall(settings(Program, Name, _)),
    assertz(settings(Program, Name, Settings)).

prepare_host_dataset(Program, Name) :-
    forall(settings(Program, Name, Settings), read_dataset(Program, Name, host(Name), Settings)).

%!  csv_facts(:Template, +File) is det.
%!  csv_facts(:Template, +File, +Options:list) is det.
%
%   Adds a fact for each row of a CSV or TSV file. Each argument of Template is a column, by its name or position, or
%   one of text(Column), number(Column), any(Column), optional(Column) and Dataset(Column), or a list of these.

csv_facts(Template, File) :-
    csv_facts(Template, File, []).

csv_facts(Template, File, Options) :-
    add_csv_facts(Template, File, Options).

%!  row_file(?Row, ?File:atom) is nondet.
%
%   Row of a data set of images comes from File, a path that starts in the data set's folder. A given File may leave
%   out folders at its start, and its extension.

row_file(Row, File) :-
    current_program(Program),
    (   nonvar(Row)
    ->  must_be(compound, Row)
    ;   present(Program, dataset, Name, declared)
    ),
    Row =.. [Name, Index],
    picture_file(Program, Name, Index, File).

%!  row_folder(?Row, ?Label:atomic) is nondet.
%
%   The file of Row lies in or under the sub-folder Label, which is an integer if it is written as one.

row_folder(Row, Label) :-
    row_file(Row, File),
    atomic_list_concat([Folder, _|_], /, File),
    Folder \== '',
    (   atom_number(Folder, Number), integer(Number), format(atom(Folder), '~d', [Number])
    ->  Label = Number
    ;   Label = Folder
    ).

%!  network(+Name:atom, :Architecture) is det.
%!  network(+Name:atom, :Architecture, +Options:list) is det.
%
%   Architecture is lenet(Outputs), crnn(Symbols), tensor(Outputs), layers(List), file(File) for a PyTorch module, or
%   scores(Kind) for inputs that are already `probabilities` or `logits`. With on(Backbone, Architecture), it reads what
%   the network Backbone makes of each input. Options are frozen(Boolean), weights(File), outputs(Kind) and
%   memory(Megabytes). Declaring a network again unchanged, as reloading its file does, keeps what it has learned.

network(Name, Architecture) :-
    network(Name, Architecture, []).

network(Name, Module:Architecture, Options) :-
    must_be(atom, Name),
    checked_network(Architecture, Options, Network, Key),
    declare(Module, network, Name, make_network(Name, Key, Network)).

make_network(Name, Key, Network, Program) :-
    (   present(Program, network, Name, Key)
    ->  true
    ;   add_network(Program, Name, Network),
        mark(Program, network, Name, Key)
    ).

declare(Module, Kind, Name, Goal) :-
    current_program(Program),
    (   present(Program, Kind, Name, host)
    ->  true
    ;   call(Goal, Program)
    ),
    retractall(declaration(Module, Kind, Name, _)),
    assertz(declaration(Module, Kind, Name, Goal)).

mark(Program, Kind, Name, What) :-
    retractall(present(Program, Kind, Name, _)),
    assertz(present(Program, Kind, Name, What)),
    declarations_changed.

%!  given_by_host(+Kind:oneof([dataset, network]), +Name:atom) is det.

given_by_host(Kind, Name) :-
    current_program(Program),
    (   Kind == dataset
    ->  prepare_host_dataset(Program, Name)
    ;   true
    ),
    mark(Program, Kind, Name, host).

%!  adopt_declarations(+Module) is det.
%
%   A module file is loaded only once. This gives the current program what its directives gave the first one.

adopt_declarations(Module) :-
    current_program(Program),
    forall(( declaration(Module, Kind, Name, Goal), \+ present(Program, Kind, Name, _) ),
           call(Goal, Program)).

%!  forget_program(+Program) is det.

forget_program(Program) :-
    retractall(present(Program, _, _, _)),
    retractall(settings(Program, _, _)).

%!  program_network(?Name:atom, ?Architecture:atom) is nondet.

program_network(Name, Architecture) :-
    current_program(Program),
    present(Program, network, Name, Architecture).

%!  dataset_size(+Name:atom, -Rows:integer) is det.

dataset_size(Name, Rows) :-
    current_program(Program),
    (   dataset_size(Program, Name, Size)
    ->  Rows = Size
    ;   existence_error(dataset, Name)
    ).

%!  value(+Row, -Value) is det.
%
%   Value is a row of a data set as it is stored: a number, or nested lists of numbers.

value(Row, Value) :-
    current_program(Program),
    row_value(Program, Row, Value).
