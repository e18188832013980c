:- module(hunch_datasets,
          [ checked_dataset/5,          % :SettingsOf, :Given, +Options, -Source, -Settings
            read_dataset/4,             % +Program, +Name, +Source, +Settings
            picture_file/4              % +Program, +Name, ?Index, ?File
          ]).

/** <module> The sources and options of dataset/3

Settings are options in the form that C++ takes: `Name-Numbers`, of which a later one overrides an earlier.
*/

:- use_module(core).
:- use_module(data_files).
:- autoload(neural, [dataset_file/4, dataset_rows_named/4, declare_dataset/5, rows_add/3, rows_count/2, rows_new/1]).
:- autoload(library(apply), [exclude/3, maplist/2, maplist/3, partition/4]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(lists), [append/2, member/2, reverse/2]).

:- meta_predicate checked_dataset(2, :, +, -, -).

%!  checked_dataset(:SettingsOf, :Given, +Options:list, -Source, -Settings:list(pair)) is det.
%
%   `call(SettingsOf, Name, Settings)` gives the settings of a data set that is already declared.

checked_dataset(SettingsOf, Module:Given, Options, Source, Settings) :-
    must_be(nonvar, Given),
    must_be(list, Options),
    must_be(ground, Options),
    (   functor(Given, csv, _)
    ->  partition(is_dialect_option, Options, Dialect, Others)
    ;   Dialect-Others = []-Options
    ),
    (   source(Given, Module, Dialect, Source, Defaults)
    ->  true
    ;   domain_error(dataset_source, Given)
    ),
    (   memberchk(like(Name), Others)
    ->  ( call(SettingsOf, Name, All) -> exclude(is_own_setting, All, Copied) ; existence_error(dataset, Name) )
    ;   Copied = []
    ),
    reverse(Others, FirstLast),
    maplist(checked_option, FirstLast, Parts),
    append([Defaults, Copied|Parts], Settings).

source(host, _, _, host, []).
source(images(Folder), _, _, images(Path), [channels-[3]]) :-
    \+ is_list(Folder),
    data_path(Folder, Path).
source(images([File|Files]), _, _, files(Paths), [channels-[3]]) :-
    maplist(data_path, [File|Files], Paths).
source(npy(File), _, _, npy(Path), [add_channel-[1]]) :-
    data_path(File, Path).
source(csv(File), _, Dialect, csv(Table, true), []) :-
    table_description(File, [], Dialect, Table).
source(csv(File, Columns), _, Dialect, csv(Table, MayBeScalar), []) :-
    Columns \== [],
    ( is_list(Columns) -> List-MayBeScalar = Columns-false ; List-MayBeScalar = [Columns]-true ),
    table_description(File, List, Dialect, Table).
source(idx(File), _, _, idx(Path), [add_channel-[1]]) :-
    data_path(File, Path).
source(scans(Files, Height, Width), _, _, scans(Paths, Height, Width), [add_channel-[1]]) :-
    must_be(list, Files),
    Files \== [],
    maplist(must_be_side, [Height, Width]),
    maplist(data_path, Files, Paths).
source(rows(Row, Goal), Module, _, rows(Row, Module:Goal), [add_channel-[1]]) :-
    must_be(callable, Goal).

% What like/1 does not copy.
is_own_setting(Name-_) :-
    ( distortion(Name, _) -> true ; memberchk(Name, [flip_horizontal, flip_vertical, channels_last, memory]) ).

checked_option(Option, Settings) :-
    (   option_settings(Option, Settings)
    ->  true
    ;   domain_error(dataset_option, Option)
    ).

option_settings(like(_), []).
option_settings(resize(Side), [resize-[Side]]) :-
    must_be_side(Side).
option_settings(resize(Height, Width), [resize-[Height, Width]]) :-
    maplist(must_be_side, [Height, Width]).
option_settings(crop(Height, Width), [crop-[Height, Width]]) :-
    maplist(must_be_side, [Height, Width]).
option_settings(channels(Count), [channels-[Count]]) :-
    must_be(oneof([1, 3, 4]), Count).
option_settings(channels_last(Last), [channels_last-[Number]]) :-
    must_be(boolean, Last),
    ( Last == true -> Number = 1 ; Number = 0 ).
option_settings(background(Grey), [background-[Grey]]) :-
    must_be(between(0, 255), Grey).
option_settings(normalise(imagenet), Settings) :-
    option_settings(normalise([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]), Settings).
option_settings(normalise(Mean, Deviation), [mean-Means, deviation-Deviations]) :-
    numbers(Mean, Means),
    numbers(Deviation, Deviations),
    forall(member(Number, Deviations), Number > 0).
option_settings(normalize(Name), Settings) :-
    option_settings(normalise(Name), Settings).
option_settings(normalize(Mean, Deviation), Settings) :-
    option_settings(normalise(Mean, Deviation), Settings).
option_settings(flip(horizontal), [flip_horizontal-[1]]).
option_settings(flip(vertical), [flip_vertical-[1]]).
option_settings(text_line(Height), [text_line-[Height], add_channel-[1]]) :-
    must_be(between(4, 1000), Height).
option_settings(memory(Megabytes), [memory-[Megabytes]]) :-
    must_be(between(0, 65_536), Megabytes).
option_settings(Option, [Name-[Limit]]) :-
    Option =.. [Name, Limit],
    distortion(Name, Largest),
    must_be(between(0.0, Largest), Limit).

distortion(shift, 1000.0).
distortion(rotate, 180.0).
distortion(scale, 0.9).
distortion(slant, 60.0).
distortion(warp, 1000.0).

must_be_side(Pixels) :-
    must_be(between(1, 10_000), Pixels).

numbers(Given, Numbers) :-
    ( Given = [_|_] -> Numbers = Given ; Numbers = [Given] ),
    must_be(list(number), Numbers).

%!  read_dataset(+Program, +Name:atom, +Source, +Settings:list(pair)) is det.
%
%   The source host(Name) is the tensor that the host gave.

read_dataset(Program, Name, rows(Row, Goal), Settings) :-
    !,
    setup_call_cleanup(rows_new(Rows),
                       ( forall(Goal, rows_add(Program, Rows, Row)),
                         ( rows_count(Rows, 0) -> throw(error(no_examples(Goal), _)) ; true ),
                         declare_dataset(Program, Name, rows(Rows), Settings, _)
                       ),
                       release(Rows)).
read_dataset(Program, Name, host(Name), Settings) :-
    !,
    % The host chooses the shape of its rows, and redrawing them would replace them.
    findall(Key-Numbers, ( member(Key-Numbers, Settings), \+ memberchk(Key, [add_channel, text_line]) ), Wanted),
    declare_dataset(Program, Name, host(Name), Wanted, _).
read_dataset(Program, Name, Source, Settings) :-
    declare_dataset(Program, Name, Source, Settings, LeftOut),
    (   LeftOut = [First|_]
    ->  length(LeftOut, Count),
        print_message(warning, hunch(pictures_left_out(Name, Count, First)))
    ;   true
    ).

%!  picture_file(+Program, +Name:atom, ?Index:integer, ?File:atom) is nondet.

picture_file(Program, Name, Index, File) :-
    (   nonvar(File)
    ->  dataset_rows_named(Program, Name, File, Indices),
        member(Index, Indices)
    ;   dataset_file(Program, Name, 0, _),
        dataset_size(Program, Name, Size),
        Last is Size - 1,
        between(0, Last, Index),
        dataset_file(Program, Name, Index, File)
    ).

:- multifile prolog:message//1.

prolog:message(hunch(pictures_left_out(Name, Count, First))) -->
    [ 'Data set ~q leaves out ~D picture(s) that are neither PNG nor JPEG, such as ~w'-[Name, Count, First] ].
